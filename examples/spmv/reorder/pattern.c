/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "pattern.h"

#include <string.h>

enum { SHORT_ROW = 48 };

void *new_zeros(int32_t count, size_t size)
{
    return xcalloc((size_t)count, size);
}

int32_t *new_indices(int32_t count, int32_t value)
{
    int32_t *indices = new_zeros(count, sizeof *indices);
    for (int32_t i = 0; value && i < count; i++)
        indices[i] = value;
    return indices;
}

int32_t *copy_indices(const int32_t *indices, int32_t count)
{
    size_t size = (size_t)count * sizeof *indices;
    return xmemdup(indices, size, size);
}

int32_t *identity_order(int32_t count)
{
    int32_t *order = new_indices(count, 0);
    for (int32_t i = 0; i < count; i++)
        order[i] = i;
    return order;
}

int32_t *invert_order(const int32_t *order, int32_t count)
{
    int32_t *place = new_indices(count, 0);
    for (int32_t i = 0; i < count; i++)
        place[order[i]] = i;
    return place;
}

/* Turns counts into where each run ends, and returns the total. Filling the runs backwards then
   leaves where each starts. */
static int32_t accumulate(int32_t *counts, int32_t runs)
{
    int32_t total = 0;
    for (int32_t i = 0; i < runs; i++)
        counts[i] = total += counts[i];
    return total;
}

int32_t *sort_order(int32_t *order, int32_t count, const int32_t *key, int32_t keys)
{
    int32_t *end = new_indices(keys, 0);
    int32_t *sorted = new_indices(count, 0);
    for (int32_t i = 0; i < count; i++)
        end[key[i]]++;
    accumulate(end, keys);
    for (int32_t i = count - 1; i >= 0; i--)
        sorted[--end[key[order[i]]]] = order[i];
    free(end);
    free(order);
    return sorted;
}

void ordering_free(struct ordering *ordering)
{
    free(ordering->rows);
    free(ordering->cols);
}

void pattern_free(struct pattern *pattern)
{
    free(pattern->start);
    free(pattern->index);
}

struct pattern pattern_transpose(const struct pattern *pattern)
{
    struct pattern result = {pattern->cols, pattern->rows, new_indices(pattern->cols + 1, 0),
                             new_indices(entry_count(pattern), 0)};
    for (int32_t k = 0; k < entry_count(pattern); k++)
        result.start[pattern->index[k]]++;
    accumulate(result.start, result.rows + 1);
    for (int32_t row = pattern->rows - 1; row >= 0; row--)
        FOR_EACH_IN_ROW (col, pattern, row)
            result.index[--result.start[*col]] = row;
    return result;
}

static int compare_indices(const void *a, const void *b)
{
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* Sorts and drops repeats. Returns how many are left. */
static int32_t tidy_row(int32_t *row, int32_t length)
{
    if (length > SHORT_ROW)
        qsort(row, (size_t)length, sizeof *row, compare_indices);
    int32_t kept = 0;
    for (int32_t i = 0; i < length; i++) {
        int32_t col = row[i], at = kept;
        while (at > 0 && row[at - 1] > col)
            at--;
        if (at > 0 && row[at - 1] == col)
            continue;
        for (int32_t moved = kept++; moved > at; moved--)
            row[moved] = row[moved - 1];
        row[at] = col;
    }
    return kept;
}

struct pattern pattern_rename(const struct pattern *pattern, const int32_t *new_name, int32_t cols)
{
    struct pattern result = {pattern->rows, cols, new_indices(pattern->rows + 1, 0),
                             new_indices(entry_count(pattern), 0)};
    int32_t *last_row = new_indices(cols, NONE);
    for (int32_t row = 0; row < pattern->rows; row++) {
        int32_t *names = result.index + result.start[row];
        int32_t length = 0;
        FOR_EACH_IN_ROW (col, pattern, row) {
            int32_t name = new_name[*col];
            if (name != NONE && last_row[name] != row) {
                last_row[name] = row;
                names[length++] = name;
            }
        }
        result.start[row + 1] = result.start[row] + tidy_row(names, length);
    }
    free(last_row);
    return result;
}

struct pattern pattern_permute(const struct pattern *pattern, const int32_t *order)
{
    struct pattern result = {pattern->rows, pattern->cols, new_indices(pattern->rows + 1, 0),
                             new_indices(entry_count(pattern), 0)};
    for (int32_t i = 0, k = 0; i < pattern->rows; result.start[++i] = k) {
        prefetch_rows(pattern, order + i, pattern->rows - i, NULL);
        FOR_EACH_IN_ROW (col, pattern, order[i])
            result.index[k++] = *col;
    }
    return result;
}

struct pattern pattern_by_column(const struct market_matrix *matrix)
{
    struct pattern result = {matrix->cols, matrix->rows, new_indices(matrix->cols + 1, 0), NULL};
    for (size_t i = 0; i < matrix->count; i++) {
        result.start[matrix->entries[i].col]++;
        if (market_has_mirror(matrix, &matrix->entries[i]))
            result.start[matrix->entries[i].row]++;
    }
    result.index = new_indices(accumulate(result.start, result.rows + 1), 0);
    for (size_t i = matrix->count; i-- > 0;) {
        const struct market_entry *entry = &matrix->entries[i];
        result.index[--result.start[entry->col]] = entry->row;
        if (market_has_mirror(matrix, entry))
            result.index[--result.start[entry->row]] = entry->col;
    }
    int32_t kept = 0;
    for (int32_t col = 0; col < result.rows; col++) {
        int32_t *rows = result.index + result.start[col];
        int32_t length = tidy_row(rows, row_length(&result, col));
        memmove(result.index + kept, rows, (size_t)length * sizeof *rows);
        result.start[col] = kept;
        kept += length;
    }
    result.start[result.rows] = kept;
    return result;
}

const int32_t *pattern_find(const struct pattern *pattern, int32_t row, int32_t col)
{
    const int32_t *first = pattern->index + pattern->start[row];
    for (int32_t length = row_length(pattern, row); length > 0; length /= 2)
        if (first[length / 2] < col) {
            first += length / 2 + 1;
            length--;
        }
    return first;
}
