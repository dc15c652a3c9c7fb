/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One thread fills an array, so all of it lies on that thread's NUMA node. With one node, the fix
   changes nothing. */
#include "example.h"

#define SWEEPS REPEATS(20)

int main(void)
{
    size_t count = beyond_cache() / sizeof(double);
    double *samples = allocate(count * sizeof *samples);
#ifdef FIXED
#pragma omp parallel for
#endif
    for (size_t index = 0; index < count; index++)
        samples[index] = (double)(index % 13);

    double start = omp_get_wtime(), sum = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for simd reduction(+ : sum)
        for (size_t index = 0; index < count; index++)
            sum += samples[index];
    }
    return finish(start, sum);
}
