/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A dense matrix product, three loops deep. */
#include "../bench.h"

enum { SIDE = 200, PRODUCTS = REPEATS(350) };

static OPAQUE void multiply_add(int n, const double *a, const double *b, double *c)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++) {
            double factor = a[i * n + k];
            for (int j = 0; j < n; j++)
                c[i * n + j] += factor * b[k * n + j];
        }
}

int main(void)
{
    size_t count = SIDE * SIDE;
    double *a = make_values(count), *b = make_values(count), *c = make_values(count);
    for (int product = 0; product < PRODUCTS; product++)
        multiply_add(SIDE, a, b, c);
    print_result(sum_values(c, count));
    free(a);
    free(b);
    free(c);
}
