/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each thread counts in a slot of its own, but the slots lie in one cache line. */
#include "example.h"

#define MOST_THREADS 1024
#define ITEMS REPEATS(40000000)

struct tally {
#ifdef FIXED
    _Alignas(64)
#endif
        long hits;
};

static _Alignas(64) struct tally tallies[MOST_THREADS];

int main(void)
{
    double start = omp_get_wtime();
#pragma omp parallel
    {
        int me = omp_get_thread_num() % MOST_THREADS;
#pragma omp for
        for (long item = 0; item < ITEMS; item++)
            __atomic_fetch_add(&tallies[me].hits, item % 3, __ATOMIC_RELAXED);
    }
    long hits = 0;
    for (int thread = 0; thread < MOST_THREADS; thread++)
        hits += tallies[thread].hits;
    return finish(start, (double)hits);
}
