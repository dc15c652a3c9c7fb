/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counts neighbours with small vector functions from another translation unit. */
#include "../bench.h"
#include "call-other-file/vector.h"

enum { POINTS = 2000, RADII = REPEATS(50) };

int main(void)
{
    static struct vector points[POINTS];
    uint64_t seed = 1;
    for (int i = 0; i < POINTS; i++) {
        points[i].x = random_below(&seed, 1000);
        points[i].y = random_below(&seed, 1000);
        points[i].z = random_below(&seed, 1000);
    }
    long neighbours = 0;
    for (int radius = 1; radius <= RADII; radius++) {
#pragma omp parallel for reduction(+ : neighbours)
        for (int i = 0; i < POINTS; i++)
            for (int j = 0; j < POINTS; j++) {
                struct vector offset;
                subtract(&offset, &points[i], &points[j]);
                neighbours += dot(&offset, &offset) < radius * radius;
            }
    }
    print_result((double)neighbours);
}
