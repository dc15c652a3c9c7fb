/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a trace of a few kilobytes that has every table. */
#include <omp.h>
#include <stdlib.h>

static volatile struct {
    int sum, count;
} shared[2];

int main(void)
{
    volatile int *values = calloc(64, sizeof *values);
    if (!values)
        abort();
#pragma omp parallel for
    for (int index = 0; index < 64; index++)
        shared[omp_get_thread_num() % 2].sum += values[index];
    free((void *)values);
    return 0;
}
