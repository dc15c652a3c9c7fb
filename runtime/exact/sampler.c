/* SPDX-License-Identifier: MIT */
#include "runtime/exact/sampler.h"

/* Until it has seen this many events, a thread takes them all. */
#define DENSE_BITS 12
/* However long the run, doubling it adds about 2 to this power to a thread's samples. */
#define MOST_PER_DOUBLING_BITS 18

/* About half the square root. */
static uint64_t adaptive_weight(uint64_t seen)
{
    if (seen >> DENSE_BITS == 0)
        return 1;
    unsigned bits = 63 - (unsigned)__builtin_clzll(seen), root = bits / 2 - 1;
    unsigned limit = bits - DENSE_BITS + 1;
    root = root < limit ? root : limit;
    return (uint64_t)1 << (root + MOST_PER_DOUBLING_BITS < bits ? bits - MOST_PER_DOUBLING_BITS
                                                                : root);
}

void exact_draw_burst(struct exact_sampler *sampler, int32_t period, uint32_t length)
{
    if (period != sampler->period)
        sampler->rest_of_stratum = sampler->left = 0;
    if (sampler->left > 0)
        return;
    sampler->period = period;
    sampler->left = period ? 1 : length;
    sampler->weight = period ? (uint64_t)period : adaptive_weight(sampler->seen);
    sampler->random = sampler->random * 6364136223846793005u + 1442695040888963407u;
    uint64_t cell = (sampler->random >> 24) % sampler->weight;
    sampler->skip = sampler->rest_of_stratum + cell * sampler->left;
    sampler->is_starting = sampler->skip > 0 || sampler->seen == 0;
    sampler->rest_of_stratum = (sampler->weight - 1 - cell) * sampler->left;
    sampler->seen += sampler->weight * sampler->left;
}
