/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that least squares needs of some runs: for each pair of terms, the sum of their products.
   The sums of several sets of runs add up, so each run is read once however many fits use it. */
#ifndef EARVIEW_MODEL_PRODUCTS_H
#define EARVIEW_MODEL_PRODUCTS_H

#include <stddef.h>

#define PENDING_RUNS 4

struct products {
    size_t terms; /* the target is one more, after them */
    size_t runs;
    double *sums;    /* the lower triangle, row by row */
    double *pending; /* the runs that are not in the sums yet */
};

struct products products_new(size_t terms);
void products_free(struct products *products);

/* Where to write one more run's terms and target. After the last, call products_finish. */
double *products_next_run(struct products *products);
void products_finish(struct products *products);

void products_add(struct products *products, const struct products *more);

/* Subtracts factor * a[row] * a[column] from each sum. */
void products_subtract(struct products *products, double factor, const double *a);

static inline double *product_of(const struct products *products, size_t a, size_t b)
{
    return a < b ? &products->sums[b * (b + 1) / 2 + a] : &products->sums[a * (a + 1) / 2 + b];
}

#endif
