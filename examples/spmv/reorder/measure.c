/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "measure.h"

/* Searching a row beats walking it once it is this many times longer than the other. */
enum { SEARCH_RATIO = 16 };
enum { CACHE_LINES = 512 };

static int32_t entry_matches(const struct pattern *pattern, int32_t shorter, int32_t longer)
{
    const int32_t *b = pattern->index + pattern->start[longer];
    const int32_t *b_end = b + row_length(pattern, longer);
    bool search = row_length(pattern, longer) / SEARCH_RATIO > row_length(pattern, shorter);
    int32_t matches = 0;
    FOR_EACH_IN_ROW (a, pattern, shorter) {
        if (search)
            b = pattern_find(pattern, longer, *a);
        while (b < b_end && *b < *a)
            b++;
        if (b == b_end)
            break;
        matches += *b == *a;
    }
    return matches;
}

int32_t row_distance(const struct pattern *pattern, int32_t a, int32_t b)
{
    int32_t length_a = row_length(pattern, a), length_b = row_length(pattern, b);
    int32_t matches =
        length_a < length_b ? entry_matches(pattern, a, b) : entry_matches(pattern, b, a);
    return (length_a - matches) + (length_b - matches);
}

int64_t total_distance(const struct pattern *pattern, const int32_t *row_order)
{
    int64_t total = 0;
    for (int32_t i = 1; i < pattern->rows; i++) {
        prefetch_rows(pattern, row_order + i, pattern->rows - i, NULL);
        total += row_distance(pattern, row_order[i - 1], row_order[i]);
    }
    return total;
}

static int32_t *assign_threads(const int32_t *row_order, int32_t rows, int32_t threads)
{
    int32_t *thread_of = new_indices(rows, 0);
    for (int32_t thread = 0, i = 0; thread < threads; thread++)
        for (int32_t end = first_row(thread + 1, threads, rows); i < end; i++)
            thread_of[row_order[i]] = thread;
    return thread_of;
}

/* With fewer threads, each takes the rows of a run of `merged` threads. `last_read` holds the place
   of the last element that each one read: elements come in turn. */
struct readers {
    int32_t merged, *last_read;
};

static void note_reader(struct conflict_table *table, const struct readers *readers, int32_t thread,
                        int32_t place)
{
    for (int i = table->counts - 1; i >= 0; i--) {
        int32_t *last =
            &readers[i].last_read[readers[i].merged > 1 ? thread / readers[i].merged : thread];
        if (*last == place)
            return;
        table->at[i].elements++;
        table->at[i].lines += *last < place - place % LINE_ELEMENTS;
        *last = place;
    }
}

struct conflict_table count_conflicts(const struct pattern *by_column,
                                      const struct ordering *ordering, int32_t threads)
{
    struct conflict_table table = {0};
    struct readers readers[ARRAY_SIZE(table.at)];
    for (int32_t count = 1; count < threads; table.counts++) {
        count = threads % (2 * count) == 0 ? 2 * count : threads;
        table.at[table.counts].threads = count;
        readers[table.counts] = (struct readers){threads / count, new_indices(count, NONE)};
    }
    int32_t *thread_of = assign_threads(ordering->rows, by_column->cols, threads);
    int32_t elements_read = 0, lines_read = 0, last_line = NONE;
    for (int32_t place = 0; place < by_column->rows; place++) {
        prefetch_rows(by_column, ordering->cols + place, by_column->rows - place, thread_of);
        FOR_EACH_IN_ROW (row, by_column, ordering->cols[place])
            note_reader(&table, readers, thread_of[*row], place);
        if (row_length(by_column, ordering->cols[place]) > 0) {
            elements_read++;
            lines_read += last_line != place / LINE_ELEMENTS;
            last_line = place / LINE_ELEMENTS;
        }
    }
    for (int i = 0; i < table.counts; i++) {
        table.at[i].elements -= elements_read;
        table.at[i].lines -= lines_read;
        free(readers[i].last_read);
    }
    free(thread_of);
    return table;
}

int32_t busiest_thread(const struct pattern *pattern, const int32_t *row_order, int32_t threads)
{
    int32_t most = 0;
    for (int32_t thread = 0, i = 0; thread < threads; thread++) {
        int32_t entries = 0;
        for (int32_t end = first_row(thread + 1, threads, pattern->rows); i < end; i++)
            entries += row_length(pattern, row_order[i]);
        most = MAX(most, entries);
    }
    return most;
}

int64_t rough_misses(const struct pattern *pattern, const struct ordering *ordering)
{
    int32_t *place = invert_order(ordering->cols, pattern->cols);
    int32_t *cached = new_indices(CACHE_LINES, NONE);
    int64_t misses = 0;
    for (int32_t i = 0; i < pattern->rows; i++) {
        prefetch_rows(pattern, ordering->rows + i, pattern->rows - i, place);
        FOR_EACH_IN_ROW (col, pattern, ordering->rows[i]) {
            int32_t line = place[*col] / LINE_ELEMENTS;
            misses += cached[line % CACHE_LINES] != line;
            cached[line % CACHE_LINES] = line;
        }
    }
    free(place);
    free(cached);
    return misses;
}
