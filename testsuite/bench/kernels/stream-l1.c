/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Short vector updates whose data never leaves the first-level cache. */
#include "../bench.h"

enum { LENGTH = 1000, TASKS = 16, SWEEPS = REPEATS(70000) };

static OPAQUE void triad(size_t n, double scale, const double *b, const double *c, double *a)
{
    for (size_t i = 0; i < n; i++)
        a[i] = b[i] + scale * c[i];
}

int main(void)
{
    double results[TASKS];
#pragma omp parallel for
    for (int task = 0; task < TASKS; task++) {
        double *a = make_values(LENGTH), *b = make_values(LENGTH), *c = make_values(LENGTH);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            triad(LENGTH, 0.5, b, c, a);
            triad(LENGTH, 0.25, b, a, c);
        }
        results[task] = sum_values(a, LENGTH);
        free(a);
        free(b);
        free(c);
    }
    print_result(sum_values(results, TASKS));
}
