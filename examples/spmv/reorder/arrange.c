/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "arrange.h"

#include "measure.h"

/* The input's order often suits the prefetcher and the branch predictor, so it gets a start. */
static const double CLEARLY_FEWER = 0.8;
enum { LONG_ROW = 32, STRETCH_ENTRIES = 4096 };

int32_t *breadth_first_order(const struct pattern *by_row, const struct pattern *by_column)
{
    int32_t *order = new_indices(by_row->rows + 1, 0);
    bool *row_seen = XCNEWVEC(bool, (size_t)by_row->rows);
    bool *column_seen = XCNEWVEC(bool, (size_t)by_row->cols);
    for (int32_t next = 0, count = 0, seed = 0; next < by_row->rows; next++) {
        if (next == count) {
            while (row_seen[seed])
                seed++;
            row_seen[seed] = true;
            order[count++] = seed;
        }
        prefetch_rows(by_row, order + next, count - next, by_column->start);
        FOR_EACH_IN_ROW (col, by_row, order[next]) {
            if (column_seen[*col])
                continue;
            column_seen[*col] = true;
            FOR_EACH_IN_ROW (row, by_column, *col) {
                order[count] = *row;
                count += !row_seen[*row];
                row_seen[*row] = true;
            }
        }
    }
    free(row_seen);
    free(column_seen);
    return order;
}

/* Columns that the same threads read. */
struct audience {
    uint64_t threads; /* a hash of the set */
    int32_t first, last, col;
};

static int compare_audiences(const void *left, const void *right)
{
    const struct audience *a = left, *b = right;
    if (a->first != b->first)
        return COMPARE(a->first, b->first);
    return a->last != b->last ? COMPARE(a->last, b->last) : COMPARE(a->threads, b->threads);
}

/* Numbers the sets of readers, by lowest and then highest thread, and gives each column's number.
   Columns that nobody reads come last. `order` has the rows sorted by thread. */
static int32_t *number_audiences(const struct pattern *by_row, const int32_t *order,
                                 const int32_t *thread_of, int32_t threads)
{
    int32_t cols = by_row->cols;
    struct audience *audiences = new_zeros(cols, sizeof *audiences);
    for (int32_t col = 0; col < cols; col++)
        audiences[col] = (struct audience){.first = threads, .last = NONE, .col = col};
    for (int32_t i = 0; i < by_row->rows; i++) {
        int32_t thread = thread_of[order[i]];
        FOR_EACH_IN_ROW (col, by_row, order[i]) {
            struct audience *audience = &audiences[*col];
            audience->threads += audience->last != thread ? scramble(thread) : 0;
            audience->first = MIN(audience->first, thread);
            audience->last = thread;
        }
    }
    qsort(audiences, (size_t)cols, sizeof *audiences, compare_audiences);
    int32_t *audience_of = new_indices(cols, 0);
    for (int32_t i = 1, number = 0; i < cols; i++) {
        number += compare_audiences(&audiences[i - 1], &audiences[i]) != 0;
        audience_of[audiences[i].col] = number;
    }
    free(audiences);
    return audience_of;
}

static int32_t *columns_by_first_use(const struct pattern *by_row, const int32_t *row_order)
{
    int32_t unused = by_row->cols, used = 0;
    int32_t *rank = new_indices(by_row->cols, unused);
    for (int32_t i = 0; i < by_row->rows; i++) {
        prefetch_rows(by_row, row_order + i, by_row->rows - i, rank);
        FOR_EACH_IN_ROW (col, by_row, row_order[i])
            if (rank[*col] == unused)
                rank[*col] = used++;
    }
    int32_t *order = sort_order(identity_order(by_row->cols), by_row->cols, rank, unused + 1);
    free(rank);
    return order;
}

struct layout {
    const struct pattern *by_row;
    const int32_t *thread_of, *audience_of;
    int32_t threads;
    enum column_rule columns;
};

/* Sorts short stretches of rows by length, so that the processor can predict where each row's loop
   ends. A stretch stays within one thread and, if columns follow the rows, one audience. */
static int32_t *even_out_lengths(const struct layout *layout, int32_t *order)
{
    int32_t rows = layout->by_row->rows, stretch = 0;
    int32_t *length = new_indices(rows, 0), *stretch_of = new_indices(rows, 0);
    for (int32_t i = 0, entries = 0; i < rows; i++) {
        int32_t row = order[i], previous = order[MAX(i - 1, 0)];
        if (entries >= STRETCH_ENTRIES || layout->thread_of[row] != layout->thread_of[previous] ||
            (layout->columns == COLUMNS_SAME &&
             layout->audience_of[row] != layout->audience_of[previous])) {
            stretch++;
            entries = 0;
        }
        stretch_of[row] = stretch;
        length[row] = MIN(row_length(layout->by_row, row), LONG_ROW);
        entries += length[row];
    }
    order =
        sort_order(sort_order(order, rows, length, LONG_ROW + 1), rows, stretch_of, stretch + 1);
    free(length);
    free(stretch_of);
    return order;
}

/* Takes over `order`, which decides among the rows of a thread. */
static struct ordering lay_out(const struct layout *layout, int32_t *order)
{
    int32_t rows = layout->by_row->rows, cols = layout->by_row->cols;
    if (layout->columns == COLUMNS_SAME)
        order = sort_order(order, rows, layout->audience_of, cols);
    order = even_out_lengths(layout, sort_order(order, rows, layout->thread_of, layout->threads));
    if (layout->columns == COLUMNS_SAME)
        return (struct ordering){order, copy_indices(order, rows)};
    if (layout->columns == COLUMNS_KEEP)
        return (struct ordering){order, identity_order(cols)};
    int32_t *by_use = columns_by_first_use(layout->by_row, order);
    return (struct ordering){order, sort_order(by_use, cols, layout->audience_of, cols)};
}

struct ordering arrange(const struct pattern *by_row, const int32_t *thread_of, int32_t threads,
                        const int32_t *local_order, enum column_rule columns)
{
    int32_t rows = by_row->rows;
    int32_t *by_thread = sort_order(identity_order(rows), rows, thread_of, threads);
    int32_t *audience_of = number_audiences(by_row, by_thread, thread_of, threads);
    struct layout layout = {by_row, thread_of, audience_of, threads, columns};
    int32_t *starts[] = {by_thread, copy_indices(local_order, rows)};
    struct ordering choices[2];
    double misses[2];
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++) {
        choices[i] = lay_out(&layout, starts[i]);
        misses[i] = (double)rough_misses(by_row, &choices[i]);
    }
    free(audience_of);
    bool local = misses[1] < CLEARLY_FEWER * misses[0];
    ordering_free(&choices[!local]);
    return choices[local];
}
