/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each step allocates a large scratch array and frees it. Fixed, the array is allocated once. */
#include "example.h"

#include <sys/mman.h>

#define CELLS (5 * MIB)
#define STEPS REPEATS(20)

static double *new_scratch(void)
{
    double *block = allocate(CELLS * sizeof *block);
    /* Some kernels give huge pages unasked. */
    madvise(block, CELLS * sizeof *block, MADV_NOHUGEPAGE);
    return block;
}

int main(void)
{
    double start = omp_get_wtime(), sum = 0;
    double *scratch = NULL;
    for (int step = 0; step < STEPS; step++) {
        if (!scratch)
            scratch = new_scratch();
#pragma omp parallel for
        for (size_t cell = 0; cell < CELLS; cell++)
            scratch[cell] = (double)(cell % 7) + step;
        sum += scratch[scramble((uint64_t)step) % CELLS];
#ifndef FIXED
        free(scratch);
        scratch = NULL;
#endif
    }
    free(scratch);
    return finish(start, sum);
}
