/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/products.h"

#include <string.h>

#include "viewer/support/containers.h"

static size_t sum_count(size_t terms)
{
    return (terms + 1) * (terms + 2) / 2;
}

struct products products_new(size_t terms)
{
    return (struct products){.terms = terms,
                             .sums = XCNEWVEC(double, sum_count(terms)),
                             .pending = XCNEWVEC(double, (terms + 1) * PENDING_RUNS)};
}

void products_free(struct products *products)
{
    free(products->sums);
    free(products->pending);
}

/* Four runs in one pass over the sums. GSL's own BLAS takes three times as long. */
static void add_pending(struct products *products)
{
    size_t width = products->terms + 1;
    const double *a = products->pending, *b = a + width, *c = b + width, *d = c + width;
    for (size_t row = 0; row < width; row++) {
        double *restrict sums = product_of(products, row, 0);
        for (size_t column = 0; column <= row; column++)
            sums[column] += (a[row] * a[column] + b[row] * b[column]) +
                            (c[row] * c[column] + d[row] * d[column]);
    }
    memset(products->pending, 0, width * PENDING_RUNS * sizeof(double));
}

double *products_next_run(struct products *products)
{
    if (products->runs > 0 && products->runs % PENDING_RUNS == 0)
        add_pending(products);
    return products->pending + products->runs++ % PENDING_RUNS * (products->terms + 1);
}

void products_finish(struct products *products)
{
    add_pending(products);
}

void products_add(struct products *products, const struct products *more)
{
    for (size_t index = 0, count = sum_count(products->terms); index < count; index++)
        products->sums[index] += more->sums[index];
    products->runs += more->runs;
}

void products_subtract(struct products *products, double factor, const double *a)
{
    for (size_t row = 0; row <= products->terms; row++) {
        double *restrict sums = product_of(products, row, 0), scaled = factor * a[row];
        for (size_t column = 0; column <= row; column++)
            sums[column] -= scaled * a[column];
    }
}
