/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All threads add to one histogram. Fixed, each has a copy, and those are added up at the end. */
#include "example.h"

#define BINS 16
#define ITEMS REPEATS(40000000)

static long histogram[BINS];

int main(void)
{
    double start = omp_get_wtime();
#ifdef FIXED
#pragma omp parallel for reduction(+ : histogram[:BINS])
    for (uint64_t item = 0; item < ITEMS; item++)
        histogram[scramble(item) % BINS]++;
#else
#pragma omp parallel for
    for (uint64_t item = 0; item < ITEMS; item++) {
#pragma omp atomic
        histogram[scramble(item) % BINS]++;
    }
#endif
    return finish(start, (double)histogram[3]);
}
