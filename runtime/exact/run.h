/* SPDX-License-Identifier: MIT */
/* The loops that take accesses through the caches. run.c is compiled twice; AVX-512 gains nothing.
 */
#ifndef EAR_EXACT_RUN_H
#define EAR_EXACT_RUN_H

#include "runtime/exact/model.h"

struct exact_loops {
    /* These two leave their last L1 misses waiting. The first leaves its last TLB miss in
       `last_tlb_miss`; the second is as in sweeps.h. */
    void (*run_accesses)(struct exact_model *model, const struct ear_logged *first, size_t count);
    bool (*run_sweep)(struct exact_model *model, const struct ear_logged *first, size_t sites,
                      size_t turns);
    /* Takes the waiting misses. Returns how many there were; they stay there to be looked at. */
    size_t (*run_lower_levels)(struct exact_model *model);
};

/* The second serves only the usual machine: one with lines of 64 bytes, and an L1 of one group of
   ways in 2, 4, 8... sets. */
extern const struct exact_loops exact_general_loops, exact_avx2_loops;

static inline bool exact_has_two_turns(const struct ear_logged *first, size_t sites)
{
    size_t index = 0;
    while (index < sites && first[index].note == first[sites + index].note)
        index++;
    return index == sites;
}

#endif
