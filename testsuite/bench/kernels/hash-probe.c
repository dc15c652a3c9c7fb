/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Look-ups in a half-full table with linear probing: most inner loops end at once. */
#include "../bench.h"

enum { BITS = 16, SLOTS = 1 << BITS, LOOKUPS = REPEATS(70000000) };
static uint32_t table[SLOTS];

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t find_slot(uint32_t key)
{
    uint32_t slot = key * 2654435761u >> (32 - BITS);
    while (table[slot] != 0 && table[slot] != key)
        slot = (slot + 1) % SLOTS;
    return slot;
}

static uint32_t draw_key(uint64_t *seed)
{
    return 1 + random_below(seed, 4 * SLOTS);
}

int main(void)
{
    uint64_t fill_seed = 99;
    for (int i = 0; i < SLOTS / 2; i++) {
        uint32_t key = draw_key(&fill_seed);
        table[find_slot(key)] = key;
    }
    long found = 0;
#pragma omp parallel reduction(+ : found)
    {
        uint64_t seed = (uint64_t)omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < LOOKUPS; i++)
            found += table[find_slot(draw_key(&seed))] != 0;
    }
    print_result((double)found);
}
