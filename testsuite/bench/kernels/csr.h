/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Products with a banded sparse matrix that fits in the last-level cache. */
#ifndef BENCH_CSR_H
#define BENCH_CSR_H

#include "../bench.h"

enum { ENTRIES = 300000, BAND = 1000 };

static void multiply(int rows, const int *start, const int *col, const double *val, const double *x,
                     double *y)
{
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        double sum = 0;
        for (int j = start[i]; j < start[i + 1]; j++)
            sum += val[j] * x[col[j]];
        y[i] = sum;
    }
}

static void run_csr(int row_length, int products)
{
    static int start[ENTRIES + 1], col[ENTRIES];
    int rows = ENTRIES / row_length;
    double *val = make_values(ENTRIES);
    double *x = make_values((size_t)rows + BAND);
    double *y = make_values((size_t)rows);
    uint64_t seed = 1;
    for (int i = 0; i <= rows; i++)
        start[i] = i * row_length;
    for (int j = 0; j < ENTRIES; j++)
        col[j] = j / row_length + (int)random_below(&seed, BAND);

    for (int product = 0; product < products; product++)
        multiply(rows, start, col, val, x, y);
    print_result(sum_values(y, (size_t)rows));
    free(val);
    free(x);
    free(y);
}

#endif
