/* SPDX-License-Identifier: GPL-3.0-or-later */
/* models CALLS: prints the nanoseconds of one call of step(), in a region of the call's own.
   models tree: calls along 8,190 paths, 12 functions deep. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile long sum;

static __attribute__((noinline)) void step(void)
{
    sum++;
}

#define LEVEL(number, next)                                                                        \
    static __attribute__((noinline)) void left_##number(void)                                      \
    {                                                                                              \
        next;                                                                                      \
    }                                                                                              \
    static __attribute__((noinline)) void right_##number(void)                                     \
    {                                                                                              \
        next;                                                                                      \
    }
#define BOTH(number) (left_##number(), right_##number())

LEVEL(12, sum = 1)
LEVEL(11, BOTH(12))
LEVEL(10, BOTH(11))
LEVEL(9, BOTH(10))
LEVEL(8, BOTH(9))
LEVEL(7, BOTH(8))
LEVEL(6, BOTH(7))
LEVEL(5, BOTH(6))
LEVEL(4, BOTH(5))
LEVEL(3, BOTH(4))
LEVEL(2, BOTH(3))
LEVEL(1, BOTH(2))

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "tree") == 0) {
#pragma omp parallel
        for (int round = 0; round < 200; round++)
            BOTH(1);
        return 0;
    }
    long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    double start = omp_get_wtime();
    for (long call = 0; call < calls; call++) {
#pragma ear begin("call")
        step();
#pragma ear end
    }
    printf("%.1f\n", 1e9 * (omp_get_wtime() - start) / (double)calls);
    return 0;
}
