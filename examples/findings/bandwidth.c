/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every step sweeps an array that no cache holds. Fixed, a block takes all its steps at once. */
#include "example.h"

#define STEPS REPEATS(32)
#define BLOCK 8192

static void relax(double *values)
{
#pragma omp simd
    for (size_t index = 0; index < BLOCK; index++)
        values[index] = 0.5 * values[index] + 1;
    keep_accesses();
}

int main(void)
{
    size_t count = beyond_cache() / sizeof(double);
    double *field = allocate(count * sizeof *field);
#pragma omp parallel for
    for (size_t index = 0; index < count; index++)
        field[index] = (double)(index % 11);

    double start = omp_get_wtime();
#ifdef FIXED
#pragma omp parallel for
    for (size_t block = 0; block < count; block += BLOCK)
        for (int step = 0; step < STEPS; step++)
            relax(field + block);
#else
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel for
        for (size_t block = 0; block < count; block += BLOCK)
            relax(field + block);
    }
#endif
    return finish(start, field[count / 2]);
}
