/* SPDX-License-Identifier: MIT */
/* Each thread's calls, time and counts in each region. Every entry is counted. Of a brief region's
   entries one in each block is timed, at a random place, and stands for the block. Counters cost
   system calls, so they are read for a like sample of the timed entries. Safe in hooks. */
#ifndef EAR_COUNTERS_METERS_H
#define EAR_COUNTERS_METERS_H

#include "runtime/counters/events.h"
#include "runtime/regions.h"

#define EAR_RECENT_METERS 32

/* Chooses one of each block of a series. */
struct ear_lottery {
    uint64_t next, block_end, block_size;
};

struct ear_summed_reading {
    _Atomic uint64_t count, enabled_ns, running_ns;
};

/* For a sum that only the calling thread writes, and so needs no lock. Returns what it was. */
static inline uint64_t ear_add_to_own(_Atomic uint64_t *sum, uint64_t amount)
{
    uint64_t before = atomic_load_explicit(sum, memory_order_relaxed);
    atomic_store_explicit(sum, before + amount, memory_order_relaxed);
    return before;
}

/* Its thread writes it, and the recorder reads it at any time. */
struct ear_meter {
    struct ear_entry entry;
    struct ear_meter *next;
    const struct ear_region *region;
    uint32_t thread_id;
    bool is_joined; /* it is for teams that other threads started in the region */

    _Atomic uint64_t entries, reentries;
    struct ear_lottery timing, reading; /* among the entries, and among those timed */
    _Atomic uint64_t timed_entries, read_entries;

    /* Of the entry being measured. */
    _Atomic uint64_t start_ticks; /* 0: there is none */
    uint64_t weight, read_weight; /* the entries that its time and its counts stand for */
    bool is_weighed;

    _Atomic uint64_t weights, read_weights, ticks; /* sums over the measured entries, weighted */
    uint64_t reported_ticks;                       /* the recorder's */
    _Atomic uint64_t lost_counters;                /* a bit for each that once could not be read */
    struct {
        struct ear_reading start;
        struct ear_summed_reading sum;
    } counters[];
};

struct ear_thread_meters {
    struct ear_meter *recent[EAR_RECENT_METERS];
    struct ear_meter *open[EAR_MAX_REGION_DEPTH]; /* by depth; null if it is not being measured */
    struct ear_meter *base;                       /* the same, of the region that it was put in */
    uint64_t random, reading_ticks;
    uint64_t base_ticks, body_ends;
    struct ear_counter_files files;
};

/* The list only grows. */
struct ear_meter *ear_first_meter(void);

/* Null if there is no memory. */
struct ear_meter *ear_find_meter(struct ear_thread *thread, const struct ear_region *region,
                                 bool is_joined);

static inline struct ear_meter **ear_recent_meter(struct ear_thread_meters *meters,
                                                  const struct ear_region *region, bool is_joined)
{
    return &meters->recent[(2 * region->id + is_joined) % EAR_RECENT_METERS];
}

void ear_start_measuring(struct ear_thread *thread, struct ear_meter *meter);
void ear_stop_measuring(struct ear_thread *thread, struct ear_meter *meter);

/* Returns the meter if this entry is being measured. */
static inline struct ear_meter *ear_count_entry(struct ear_thread *thread,
                                                struct ear_thread_meters *meters,
                                                const struct ear_region *region, bool is_joined)
{
    struct ear_meter *meter = *ear_recent_meter(meters, region, is_joined);
    if (!meter || meter->region != region)
        meter = ear_find_meter(thread, region, is_joined);
    if (!meter || __builtin_expect(ear_add_to_own(&meter->entries, 1) != meter->timing.next, 1))
        return NULL;
    ear_start_measuring(thread, meter);
    return meter;
}

/* Recursion has entered a region that is open already. */
void ear_count_reentry(struct ear_thread *thread, const struct ear_region *region);

/* The thread is put in `region`, which may be null: for its whole life, or to work in a team. */
void ear_meter_life(struct ear_thread *thread, const struct ear_region *region);
void ear_meter_team(struct ear_thread *thread, const struct ear_region *region);

/* The body of a team or a task has ended. What a team's thread does after its last is not counted.
 */
void ear_meter_body_end(struct ear_thread *thread);

/* The calling thread, or the process, is ending. */
void ear_close_meters(struct ear_thread *thread);

/* In a forked child. `thread` may be null. */
void ear_restart_meters(struct ear_thread *thread);

#endif
