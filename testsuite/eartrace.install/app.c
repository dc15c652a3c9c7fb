/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A user's program: 100,000 stores to `cells`. It prints the version of the glibc that runs it. */
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000 };

int main(void)
{
    double *cells = malloc(COUNT * sizeof *cells);
#pragma omp parallel for
    for (int index = 0; index < COUNT; index++)
        cells[index] = index;
    puts(gnu_get_libc_version());
    free(cells);
}
