/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Jacobi sweeps of a five-point stencil. */
#include "../bench.h"

enum { SIDE = 500, SWEEPS = REPEATS(2500) };

static OPAQUE void relax(int n, const double *from, double *to)
{
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i * n + j] = 0.25 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] +
                                    from[i * n + j - 1] + from[i * n + j + 1]);
}

int main(void)
{
    double *grid = make_values(SIDE * SIDE), *spare = make_values(SIDE * SIDE);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        relax(SIDE, grid, spare);
        relax(SIDE, spare, grid);
    }
    print_result(sum_values(grid, SIDE * SIDE));
    free(grid);
    free(spare);
}
