/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Four threads whose sharing and reuse are known by construction. */
#include <omp.h>
#include <stdio.h>

enum { THREADS = 4, STEPS = 500000, TABLE_LINES = 1536, PASSES = 400, LINE_WORDS = 8 };

static volatile long counts[LINE_WORDS] __attribute__((aligned(64)));
static volatile long table[TABLE_LINES * LINE_WORDS] __attribute__((aligned(4096)));

int main(void)
{
    long sum = 0;
#pragma ear begin("</script><img src=x onerror=document.title=1><!--")
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    {
        int thread = omp_get_thread_num();
        for (int step = 0; step < STEPS; step++)
            counts[thread]++;
        /* Threads 0 and 3 go round the same 96 KiB. */
        for (int pass = 0; thread % 3 == 0 && pass < PASSES; pass++)
            for (int line = 0; line < TABLE_LINES; line++)
                sum += table[line * LINE_WORDS];
    }
#pragma ear end
    printf("%ld\n", sum + counts[0]);
}
