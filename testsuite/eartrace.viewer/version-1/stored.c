/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The program whose traces are stored here. They are never recorded again. */
#include <omp.h>

static _Alignas(4096) volatile long table[512];
static _Alignas(4096) volatile long counters[2];

int main(void)
{
#pragma ear begin("sum")
#pragma omp parallel num_threads(2)
    for (int index = 0; index < 128; index++)
        counters[omp_get_thread_num()] = table[index];
#pragma ear end
}
