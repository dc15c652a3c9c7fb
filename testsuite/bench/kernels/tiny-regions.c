/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parallel regions of about a microsecond, as in a solver on a small problem. */
#include "../bench.h"

enum { LENGTH = 1024, STEPS = REPEATS(300000) };

int main(void)
{
    double *position = make_values(LENGTH), *velocity = make_values(LENGTH);
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel for
        for (int i = 0; i < LENGTH; i++)
            position[i] += 0.001 * velocity[i];
    }
    print_result(sum_values(position, LENGTH));
    free(position);
    free(velocity);
}
