/* SPDX-License-Identifier: MIT */
/* Runs a log through the model, and makes samples of some of what happens. */
#ifndef EAR_EXACT_EVENTS_H
#define EAR_EXACT_EVENTS_H

#include "runtime/exact/model.h"

/* Takes the log's accesses up to `end`. */
void exact_run_log(struct exact_model *model, const struct ear_logged *end);

/* One of the misses that the region's event is about. */
void exact_offer_event(struct exact_model *model, const struct ear_logged *access,
                       enum ear_level level, enum ear_tlb tlb);

#endif
