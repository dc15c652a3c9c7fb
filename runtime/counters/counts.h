/* SPDX-License-Identifier: MIT */
/* Writes the meters to the trace. For the recorder's thread. */
#ifndef EAR_COUNTERS_COUNTS_H
#define EAR_COUNTERS_COUNTS_H

#include "runtime/counters/meters.h"
#include "runtime/trace/encode.h"

/* The estimated time of all entries so far, with that of one that is still open. */
uint64_t ear_meter_ticks(const struct ear_meter *meter, uint64_t now);

/* Each writing has all the counts, so unless forced it waits until the run has grown by a quarter.
   Returns false if a chunk cannot be stored. */
bool ear_write_counts(struct ear_encoder *encoder, bool is_forced);

#endif
