/* SPDX-License-Identifier: MIT */
/* Makes samples of some of what happens in the model. */
#ifndef EAR_EXACT_EVENTS_H
#define EAR_EXACT_EVENTS_H

#include "runtime/exact/model.h"

/* Long enough to show strides. */
#define EXACT_BURST_LENGTH 16

/* How many of the next accesses, at most `most`, need not be observed. */
uint64_t exact_unobserved(struct exact_model *model, uint64_t most);
void exact_pass_over(struct exact_model *model, uint64_t accesses);

/* Runs the access after those on its own, to see what becomes of it. */
void exact_observe(struct exact_model *model, const struct ear_logged *access);

/* One of the misses that the region's event is about. */
void exact_offer_event(struct exact_model *model, const struct ear_logged *access,
                       enum ear_level level, enum ear_tlb tlb);

#endif
