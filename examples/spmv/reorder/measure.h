/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an order of the rows and columns costs in y = A x. */
#ifndef REORDER_MEASURE_H
#define REORDER_MEASURE_H

#include "pattern.h"

/* Doubles in a 64-byte cache line. */
enum { LINE_ELEMENTS = 8 };

/* A thread multiplies the rows from its first up to the next thread's first. */
static inline int32_t first_row(int32_t thread, int32_t threads, int32_t rows)
{
    return (int32_t)((int64_t)thread * rows / threads);
}

/* The columns that one row has and the other lacks: their lengths less twice their matches. */
int32_t row_distance(const struct pattern *pattern, int32_t a, int32_t b);
/* The sum of the distances between consecutive rows. */
int64_t total_distance(const struct pattern *pattern, const int32_t *row_order);

/* Sums of (threads that read it - 1) over the elements of x, and over its cache lines. */
struct conflicts {
    int32_t threads;
    int64_t elements, lines;
};

/* Ascending: the powers of two that divide a number of threads, and that number. */
struct conflict_table {
    int counts;
    struct conflicts at[32];
};

struct conflict_table count_conflicts(const struct pattern *by_column,
                                      const struct ordering *ordering, int32_t threads);

/* The entries of the thread that has most. */
int32_t busiest_thread(const struct pattern *pattern, const int32_t *row_order, int32_t threads);

/* Misses on x in a small direct-mapped cache: enough to tell a local order from a scattered one. */
int64_t rough_misses(const struct pattern *pattern, const struct ordering *ordering);

#endif
