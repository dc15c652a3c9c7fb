/* SPDX-License-Identifier: MIT */
/* The loop that takes accesses through the caches. It is compiled once for each instruction set. */
#ifndef EAR_EXACT_RUN_H
#define EAR_EXACT_RUN_H

#include "runtime/exact/model.h"

/* Each leaves the L1 misses in `misses`, and a TLB miss of the last access in `last_tlb_miss`. */
void exact_run_sse2(struct exact_model *model, const struct ear_logged *first,
                    const struct ear_logged *end);
void exact_run_avx2(struct exact_model *model, const struct ear_logged *first,
                    const struct ear_logged *end);

#endif
