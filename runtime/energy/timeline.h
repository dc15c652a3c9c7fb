/* SPDX-License-Identifier: MIT */
/* When each region ran, and what the node used meanwhile. For the recorder's thread. */
#ifndef EAR_ENERGY_TIMELINE_H
#define EAR_ENERGY_TIMELINE_H

#include "runtime/trace/encode.h"

/* The first runs on the thread that starts the run. */
void ear_timeline_prepare(void);
void ear_timeline_start(void);

/* Closes the current interval if it is long enough, or the last. Returns the milliseconds until it
   is to be called again. */
unsigned ear_timeline_advance(bool is_last);

/* Writes the rows that are new, or with `is_anew` all. Returns false if a chunk cannot be stored.
 */
bool ear_timeline_write(struct ear_encoder *encoder, bool is_anew);

#endif
