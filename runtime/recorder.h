/* SPDX-License-Identifier: MIT */
/* A thread of the runtime's own, which moves definitions and samples into the trace. */
#ifndef EAR_RECORDER_H
#define EAR_RECORDER_H

#include "runtime/description.h"

/* Returns false, having said why, if it cannot. A forked child calls it again, and gets a trace
   only when it has samples to put there. */
bool ear_recorder_start(void);

/* For an engine, on the recorder's thread. */
void ear_count_lost(uint64_t samples);

/* Waits a while for what has been queued to be written. A child that has no trace yet begins one
   only for `fewest_samples` or more. Safe in a signal handler. */
void ear_recorder_flush(uint32_t fewest_samples);

/* Ends the run and waits for the rest to be written. Returns null if the trace is not whole, which
   has been said. */
const struct ear_totals *ear_recorder_finish(void);

#endif
