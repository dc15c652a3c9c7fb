/* SPDX-License-Identifier: MIT */
/* Limits a wait for another thread. Safe in hooks. */
#ifndef EAR_PATIENCE_H
#define EAR_PATIENCE_H

#include "runtime/run.h"

/* Starts zeroed. */
struct ear_patience {
    uint64_t last_ticks, waited_ticks;
};

/* Ask at each turn of the wait. A long gap counts for little: the whole job may have been
   suspended, the other thread too. */
static inline bool ear_has_waited(struct ear_patience *patience, uint64_t milliseconds)
{
    const uint64_t longest_gap = 50 * ear_run.ticks_per_ms;
    uint64_t now = ear_ticks(), gap = patience->last_ticks ? now - patience->last_ticks : 0;
    patience->last_ticks = now;
    patience->waited_ticks += gap < longest_gap ? gap : longest_gap;
    return patience->waited_ticks > milliseconds * ear_run.ticks_per_ms;
}

#endif
