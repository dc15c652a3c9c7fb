/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a matrix has entries, and the few operations that every method is built from. */
#ifndef REORDER_PATTERN_H
#define REORDER_PATTERN_H

#include "examples/spmv/market.h"
#include "viewer/support/numbering.h"

enum { NONE = -1, PREFETCH_STEP = 8 };

/* Row i is the columns from index[start[i]] up to index[start[i + 1]], ascending and distinct. */
struct pattern {
    int32_t rows, cols;
    int32_t *start, *index;
};

/* An order lists the old index of each new place. */
struct ordering {
    int32_t *rows, *cols;
};

/* How columns are ordered: on their own, as the rows are, or not at all. */
enum column_rule { COLUMNS_OWN, COLUMNS_SAME, COLUMNS_KEEP };

#define FOR_EACH_IN_ROW(item, pattern, row)                                                        \
    for (const int32_t *item = (pattern)->index + (pattern)->start[row],                           \
                       *item##_end = (pattern)->index + (pattern)->start[(row) + 1];               \
         item < item##_end; item++)

static inline int32_t row_length(const struct pattern *pattern, int32_t row)
{
    return pattern->start[row + 1] - pattern->start[row];
}

static inline int32_t entry_count(const struct pattern *pattern)
{
    return pattern->start[pattern->rows];
}

/* For a loop over the `left` rows in `next`, which looks their columns up in `table` unless that is
   NULL. In a scattered matrix each of the three steps would otherwise wait for memory. */
__attribute__((always_inline)) static inline void prefetch_rows(const struct pattern *pattern,
                                                                const int32_t *next, int32_t left,
                                                                const int32_t *table)
{
    if (left <= 3 * PREFETCH_STEP)
        return;
    __builtin_prefetch(&pattern->start[next[3 * PREFETCH_STEP]]);
    __builtin_prefetch(&pattern->index[pattern->start[next[2 * PREFETCH_STEP]]]);
    if (table && row_length(pattern, next[PREFETCH_STEP]) <= 2 * PREFETCH_STEP)
        FOR_EACH_IN_ROW (col, pattern, next[PREFETCH_STEP])
            __builtin_prefetch(&table[*col]);
}

/* For a loop over the columns of one row, which goes on to read those columns. */
__attribute__((always_inline)) static inline void
prefetch_columns(const struct pattern *by_row, const struct pattern *by_column, int32_t row)
{
    FOR_EACH_IN_ROW (col, by_row, row)
        __builtin_prefetch(&by_column->index[by_column->start[*col]]);
}

/* The transpose of a matrix's pattern, with its implied triangle and its explicit zeros. */
struct pattern pattern_by_column(const struct market_matrix *matrix);
/* Also takes rows that are not ascending. */
struct pattern pattern_transpose(const struct pattern *pattern);
/* Column j becomes new_name[j], one of `cols`. Columns may merge, or go if renamed NONE. */
struct pattern pattern_rename(const struct pattern *pattern, const int32_t *new_name, int32_t cols);
/* Row order[i] becomes row i. */
struct pattern pattern_permute(const struct pattern *pattern, const int32_t *order);
void pattern_free(struct pattern *pattern);

/* The first place in a row whose column is at least `col`. */
const int32_t *pattern_find(const struct pattern *pattern, int32_t row, int32_t col);

/* These return arrays for the caller to free. */
void *new_zeros(int32_t count, size_t size);
int32_t *new_indices(int32_t count, int32_t value);
int32_t *copy_indices(const int32_t *indices, int32_t count);
int32_t *identity_order(int32_t count);
int32_t *invert_order(const int32_t *order, int32_t count);
/* Stably sorts the items of `order`, which it frees, by key[item], a number below `keys`. */
int32_t *sort_order(int32_t *order, int32_t count, const int32_t *key, int32_t keys);

void ordering_free(struct ordering *ordering);

/* Spreads the bits of an index, so that the sum over a set identifies the set. */
static inline uint64_t scramble(int32_t index)
{
    return key_with(0, (uint64_t)index + 1);
}

#endif
