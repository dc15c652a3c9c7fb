/* SPDX-License-Identifier: MIT */
/* Outside regions, the probe engine looks at a single unit now and then, to learn which line of
   serial code first touches a large array. Safe in hooks. */
#ifndef EAR_PROBE_GLIMPSE_H
#define EAR_PROBE_GLIMPSE_H

#include "runtime/engine.h"
#include "runtime/objects/objects.h"

#define PROBE_GLIMPSED_BLOCKS 16

/* One thread's. Starts zeroed. */
struct probe_glimpses {
    uint8_t idle[EAR_SLOTS]; /* glimpses in a row that saw no page being touched first */
    uint32_t watching;       /* a bit for each slot that is in its glimpse */
    uint32_t rows;
    struct ear_recent_object recent;
    struct probe_front {
        uintptr_t block, address; /* 0: the block was not being touched first */
    } fronts[PROBE_GLIMPSED_BLOCKS];
};

/* The units before a slot's next glimpse. */
int64_t probe_glimpse_interval(const struct probe_glimpses *glimpses, unsigned slot);

struct ear_grant probe_glimpse_grant(struct probe_glimpses *glimpses, unsigned slot);

/* Writes a FIRST_TOUCH row if the thread has moved into untouched memory since its last look. */
void probe_glimpse(struct ear_thread *thread, struct probe_glimpses *glimpses, unsigned slot,
                   const struct ear_access *access);

#endif
