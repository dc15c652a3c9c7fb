/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the benchmark programs share. */
#ifndef BENCH_H
#define BENCH_H

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A slow tool is given a part of each kernel's run, on the same data. */
#ifndef SHORTEN
#define SHORTEN 1
#endif
#define REPEATS(count) (((count) + SHORTEN - 1) / SHORTEN)

/* Keeps a call a call, and hides the function's body and arguments from its callers. */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

static inline void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return block;
}

/* The high half of a linear congruential generator; any seed will do. */
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

static inline uint32_t random_below(uint64_t *state, size_t bound)
{
    return (uint32_t)((uint64_t)next_random(state) * bound >> 32);
}

/* An array of small positive values that repeat. */
static inline double *make_values(size_t count)
{
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 0.1 * (double)(1 + i % 16);
    return values;
}

static inline double sum_values(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* Prints every bit, so that two builds can be compared. */
static inline void print_result(double result)
{
    printf("%a\n", result);
}

#endif
