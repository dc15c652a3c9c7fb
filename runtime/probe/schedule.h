/* SPDX-License-Identifier: MIT */
/* Chooses the units that the probe engine records. Safe in hooks.

   Each slot's units are cut into strata of `cells` cells, and one cell of each, drawn at random,
   becomes a burst. A stratum's size is fixed before its draw, so `cells` is the exact weight. */
#ifndef EAR_PROBE_SCHEDULE_H
#define EAR_PROBE_SCHEDULE_H

#include "runtime/engine.h"

/* A token holds a weight and a slot. Weight 0 marks the lead-in, the units just before a burst:
   they are not recorded, so that the burst finds no address that the fast copy warmed by
   speculation. */
#define PROBE_MAX_WEIGHT (UINT32_MAX / 2 / EAR_SLOTS)

static inline uint32_t probe_token(uint64_t weight, unsigned slot)
{
    return ((uint32_t)weight * EAR_SLOTS + slot) * 2 + 1;
}

static inline uint64_t probe_token_weight(uint32_t token)
{
    return token / 2 / EAR_SLOTS;
}

static inline unsigned probe_token_slot(uint32_t token)
{
    return token / 2 % EAR_SLOTS;
}

struct probe_slot {
    /* Units still to come: up to the lead-in, in it, in the burst, and after it in the stratum. */
    int64_t skip, lead, take, rest;
    uint64_t cells;
    uint64_t units_seen;
    uint32_t cell_size;        /* units */
    uint32_t accesses, probes; /* in the latest burst */
    /* Sites are numbered in windows of a few. A burst probes those whose number has these bits. */
    uint32_t window_mask, window_bits;
    uint32_t windows;      /* in the latest burst */
    uint64_t windows_seen; /* a bit for each */
    uint32_t burst;        /* changes whenever units are skipped */
    bool is_young;         /* its stratum is kept small for the sake of its own total */
};

/* One thread's. Starts zeroed. */
struct probe_schedule {
    struct probe_slot slots[EAR_SLOTS];
    int32_t period;         /* 0: adaptive */
    uint64_t spacing;       /* see choose_cells */
    uint64_t young_samples; /* less what time has earned back */
    uint64_t steered_ticks, granted_ticks, allowance_ticks;
    uint64_t random;
};

static inline void probe_give_up_stratum(struct probe_slot *slot)
{
    slot->skip = slot->lead = slot->take = slot->rest = 0;
}

void probe_schedule_restart(struct probe_schedule *schedule, int32_t period);
struct ear_grant probe_schedule_grant(struct probe_schedule *schedule, unsigned index,
                                      int64_t units);

/* Counts an access of a burst. Returns the factor for its weight, or 0 to pass it over. */
uint64_t probe_thin(struct probe_schedule *schedule, struct probe_slot *slot,
                    const struct ear_site *site);

/* From 0 to `limit` - 1. */
uint64_t probe_random(struct probe_schedule *schedule, uint64_t limit);

#endif
