/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each body meets those before it, so equal ranges of bodies are not equal work. */
#include "example.h"

#define BODIES 3000
#define STEPS REPEATS(100)

static double position[BODIES], force[BODIES];

int main(void)
{
    for (int body = 0; body < BODIES; body++)
        position[body] = body % 17;

    double start = omp_get_wtime();
    for (int step = 0; step < STEPS; step++) {
#ifdef FIXED
#pragma omp parallel for schedule(dynamic, 32)
#else
#pragma omp parallel for
#endif
        for (int body = 0; body < BODIES; body++) {
            double pull = 0;
            for (int other = 0; other < body; other++)
                pull += position[other] - position[body];
            force[body] += pull;
        }
    }
    return finish(start, force[BODIES - 1]);
}
