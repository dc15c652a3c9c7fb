/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With app-kernel.c, a small OpenMP program. `picks` is read 2000 times in its region. */
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1000 };

void permute(double *out, const double *in, const volatile int *picks, int length);

int main(void)
{
    double *values = malloc(LENGTH * sizeof *values);
    double *shuffled = malloc(LENGTH * sizeof *shuffled);
    int *picks = malloc(LENGTH * sizeof *picks);
    for (int i = 0; i < LENGTH; i++) {
        values[i] = 1.0 / (i + 1);
        picks[i] = i * 7 % LENGTH;
    }

#pragma ear begin("work")
    permute(shuffled, values, picks, LENGTH);
    permute(values, shuffled, picks, LENGTH);
#pragma ear end

    double sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum += i * values[i];
    printf("%a\n", sum);
    free(values);
    free(shuffled);
    free(picks);
}
