/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each function reads `shared` 100 times. */
#include "parts.h"

static inline __attribute__((always_inline)) int inlined(void)
{
    int sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum += shared[i];
    return sum;
}

static int threaded(void)
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < LENGTH; i++)
        sum += shared[i];
    return sum;
}

static inline __attribute__((always_inline, no_instrument_function)) int never_seen(void)
{
    return shared[0];
}

int main(void)
{
#pragma ear begin("work")
    int sum = in_header() + inlined() + threaded() + never_seen();
#pragma ear end
    return sum;
}
