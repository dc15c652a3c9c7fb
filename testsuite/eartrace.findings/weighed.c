/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Programs in which a pattern is easy to see, and its cost or its fix is easy to get wrong. */
#include "cases.h"

#include <math.h>

enum { SIDE = 512, ROWS = 64 };

static double roots(double value, int count)
{
    for (int step = 0; step < count; step++)
        value = sqrt(value + step);
    return value;
}

static double rare_stores(void)
{
    enum { COUNT = 40000 };
    double *results = allocate(COUNT * sizeof *results);
#pragma omp parallel for schedule(static, 1)
    for (int index = 0; index < COUNT; index++)
        results[index] = roots(index, 200);
    return results[4];
}

static double count_progress(int items, int work)
{
    static long done;
#pragma omp parallel for
    for (int item = 0; item < items; item++)
        __atomic_fetch_add(&done, roots(item, work) > 0, __ATOMIC_RELAXED);
    return (double)done;
}

static double rare_atomics(void)
{
    return count_progress(30000, 400);
}

static double very_rare_atomics(void)
{
    return count_progress(1000, 10000);
}

static double frequent_atomics(void)
{
    return count_progress(1000000, 1);
}

static double uneven_arithmetic(void)
{
    double *values = filled(400), sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int row = 0; row < 400; row++)
        for (int column = 0; column < row; column++)
            sum += roots(values[column], 100);
    return sum;
}

static double product(void)
{
    double *a = filled(ROWS * SIDE), *b = filled(SIDE * SIDE), *c = filled(ROWS * SIDE);
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < SIDE; j++)
            for (int k = 0; k < SIDE; k++)
                c[i * SIDE + j] += a[i * SIDE + k] * b[k * SIDE + j];
    return c[7];
}

/* As a macro puts them, all its loops are on one line. */
#define MULTIPLY(a, b, c)                                                                          \
    for (int i = 0; i < ROWS; i++)                                                                 \
        for (int j = 0; j < SIDE; j++) {                                                           \
            double sum = 0;                                                                        \
            for (int k = 0; k < SIDE; k++)                                                         \
                sum += (a)[i * SIDE + k] * (b)[k * SIDE + j];                                      \
            (c)[i * SIDE + j] = sum;                                                               \
        }

static double product_on_one_line(void)
{
    double *a = filled(ROWS * SIDE), *b = filled(SIDE * SIDE), *c = filled(ROWS * SIDE);
#pragma omp parallel for
    MULTIPLY(a, b, c)
    return c[7];
}

/* Each fault alone would account for most of its time. */
static double two_faults(void)
{
    enum { COUNT = 1 << 22 };
    double *table = filled(COUNT), sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int row = 0; row < 4; row++)
        for (uint64_t item = 0; item < (row ? 10000 : 1000000); item++)
            sum += table[scramble(item) % COUNT];
    return sum;
}

static double even_work(void)
{
    double *values = filled(4000), sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int row = 0; row < 2000; row++)
        for (int column = 0; column < 4000; column++)
            sum += values[column];
    return sum;
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(rare_stores),         CASE(rare_atomics),      CASE(very_rare_atomics),
        CASE(frequent_atomics),    CASE(uneven_arithmetic), CASE(product),
        CASE(product_on_one_line), CASE(two_faults),        CASE(even_work)};
    return run_case(cases, sizeof cases / sizeof *cases, argc, argv);
}
