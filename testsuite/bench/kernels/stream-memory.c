/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The STREAM triad on 96 MiB. */
#include "../bench.h"

enum { LENGTH = 1 << 22, SWEEPS = REPEATS(100) };
static double a[LENGTH], b[LENGTH], c[LENGTH];

int main(void)
{
#pragma omp parallel for
    for (int i = 0; i < LENGTH; i++) {
        b[i] = i % 16;
        c[i] = 0.1;
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for
        for (int i = 0; i < LENGTH; i++)
            a[i] = b[i] + sweep * c[i];
    }
    print_result(sum_values(a, LENGTH));
}
