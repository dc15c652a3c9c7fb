/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The cells of a mesh are visited in an order that has nothing to do with where they lie. Fixed,
   the same cells are visited in the order of their numbers. */
#include "example.h"

#include <sys/mman.h>

#define CELLS ((size_t)1 << 23)
#define SWEEPS REPEATS(12)

int main(void)
{
    double *pressure = allocate(CELLS * sizeof *pressure);
    uint32_t *order = allocate(CELLS * sizeof *order);
    madvise(pressure, CELLS * sizeof *pressure, MADV_HUGEPAGE);
#pragma omp parallel for
    for (size_t cell = 0; cell < CELLS; cell++) {
        pressure[cell] = (double)(cell % 7);
#ifdef FIXED
        order[cell] = (uint32_t)cell;
#else
        size_t mixed = cell * 2654435761u % CELLS;
        order[cell] = (uint32_t)((mixed ^ mixed >> 11) * 40503 % CELLS);
#endif
    }

    double start = omp_get_wtime(), sum = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for reduction(+ : sum)
        for (size_t visit = 0; visit < CELLS; visit++)
            sum += pressure[order[visit]];
    }
    return finish(start, sum);
}
