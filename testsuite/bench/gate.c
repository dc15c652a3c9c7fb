/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program for the gate of `earview diff`. With -DREGRESSION it gathers 10% more elements. */
#include <stdio.h>
#include <stdlib.h>

#define SIZE (1 << 18)
#ifdef REGRESSION
#define GATHERED (SIZE + SIZE / 10)
#else
#define GATHERED SIZE
#endif

static double weights[SIZE / 16];

int main(void)
{
    double *values = malloc(SIZE * sizeof *values);
    double *smoothed = calloc(SIZE, sizeof *smoothed);
    if (!values || !smoothed)
        abort();
    for (int index = 0; index < SIZE; index++)
        weights[index / 16] = values[index] = index % 7;

    double sum = 0;
    for (int step = 0; step < 2; step++) {
#pragma omp parallel for schedule(static)
        for (int index = 1; index < SIZE - 1; index++)
            smoothed[index] = (values[index - 1] + values[index + 1]) * weights[index / 16];
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (unsigned index = 0; index < GATHERED; index++)
            sum += smoothed[index * 2654435761u % SIZE];
    }
    printf("%.0f\n", sum);
    free(values);
    free(smoothed);
    return 0;
}
