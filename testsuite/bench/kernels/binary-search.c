/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Random searches of a sorted array: a short loop whose trip count the compiler cannot know. */
#include "../bench.h"

enum { KEYS = 50000, SEARCHES = REPEATS(10000000) };
static uint32_t keys[KEYS];

static size_t lower_bound(uint32_t key)
{
    size_t low = 0, high = KEYS;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int main(void)
{
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = 3 * i;
    size_t total = 0;
#pragma omp parallel reduction(+ : total)
    {
        uint64_t seed = (uint64_t)omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < SEARCHES; i++)
            total += lower_bound(random_below(&seed, 3 * KEYS));
    }
    print_result((double)total);
}
