/* SPDX-License-Identifier: GPL-3.0-or-later */
/* footprint MEBIBYTES PASSES: each thread fills a part of two arrays, then reads all of one in
   order and the other at random. Prints its peak memory in KiB. */
#include <sys/resource.h>

#include "bench.h"

int main(int argc, char **argv)
{
    size_t count = argc == 3 ? strtoul(argv[1], NULL, 10) << 16 : 1;
    long passes = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    double *swept = allocate(count, sizeof *swept), sum = 0;
    float *scattered = allocate(2 * count, sizeof *scattered);
#pragma omp parallel reduction(+ : sum)
    {
        uint64_t seed = (uint64_t)omp_get_thread_num();
        for (long pass = 0; pass < passes; pass++) {
#pragma omp for
            for (size_t i = 0; i < count; i++)
                swept[i] = scattered[2 * i] = 1;
            sum += sum_values(swept, count);
            for (size_t i = 0; i < count / 64; i++)
                sum += scattered[random_below(&seed, 2 * count)];
#pragma omp barrier
        }
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", sum > 0 ? usage.ru_maxrss : 0);
    free(swept);
    free(scattered);
}
