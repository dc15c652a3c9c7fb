/* SPDX-License-Identifier: GPL-3.0-or-later */
/* More thread-local data than a thread's default stack holds. */
#include <stdio.h>

#define PAGES 4096
#define PAGE 4096

static volatile char scratch[PAGES][PAGE];
#pragma omp threadprivate(scratch)

int main(void)
{
#pragma omp parallel num_threads(2)
    for (int page = 0; page < PAGES; page++)
        scratch[page][0] = 1;
    puts("done");
}
