/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A loop wants the masses, and fetches whole particles. Fixed, the masses have their own array. */
#include "example.h"

#define COUNT 1000000
#define SWEEPS REPEATS(300)

struct particle {
    double position[3], velocity[3], charge;
#ifndef FIXED
    double mass;
#endif
};

int main(void)
{
    struct particle *particles = allocate(COUNT * sizeof *particles);
#ifdef FIXED
    double *masses = allocate(COUNT * sizeof *masses);
#define MASS(index) masses[index]
#else
#define MASS(index) particles[index].mass
#endif
#pragma omp parallel for
    for (int index = 0; index < COUNT; index++) {
        particles[index] = (struct particle){.charge = 1};
        MASS(index) = index % 9;
    }

    double start = omp_get_wtime(), total = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for reduction(+ : total)
        for (int index = 0; index < COUNT; index++)
            total += MASS(index);
    }
    return finish(start, total + particles[0].charge);
}
