/* SPDX-License-Identifier: MIT */
#include "runtime/counters/meters.h"

#include "runtime/memory.h"
#include "runtime/run.h"
#include "runtime/thread.h"

/* Timing and reading each take about one part in this many of a region's time. */
#define TIME_PER_COST 2000
#define TIMINGS_PER_MS 10000
/* A block is at most this part of the entries before it, so the first ones are all measured. */
#define ENTRIES_PER_BLOCK 16
/* Threads that come and go have meters of their own up to here, and then take over older ones. */
#define DISTINCT_THREADS 4096u

static struct ear_meter *_Atomic newest;
static uint64_t forks;

struct ear_meter *ear_first_meter(void)
{
    return atomic_load(&newest);
}

struct ear_meter *ear_find_meter(struct ear_thread *thread, const struct ear_region *region,
                                 bool is_joined)
{
    uint64_t id = thread->id < DISTINCT_THREADS ? thread->id : DISTINCT_THREADS;
    struct ear_key key = {&thread->meters, 2 * (uint64_t)region->id + is_joined, forks << 32 | id};
    struct ear_meter *meter = (struct ear_meter *)ear_table_find(key);
    if (!meter &&
        (meter = ear_allocate(sizeof *meter + ear_counter_count * sizeof *meter->counters))) {
        meter->entry.key = key;
        meter->region = region;
        meter->thread_id = thread->id;
        meter->is_joined = is_joined;
        ear_table_add(&meter->entry);
        EAR_PUSH(&newest, meter);
    }
    return *ear_recent_meter(&thread->meters, region, is_joined) = meter;
}

/* The `count`th of the series was chosen. Returns how many it stands for, and draws the next. */
static uint64_t draw(struct ear_lottery *lottery, struct ear_thread *thread, uint64_t count,
                     uint64_t passed_over)
{
    uint64_t *random = &thread->meters.random, weight = lottery->block_size;
    uint64_t size = 1 + ear_at_most(passed_over, count / ENTRIES_PER_BLOCK);
    uint64_t start = lottery->block_end > count ? lottery->block_end : count;
    *random = *random * 6364136223846793005u + 2 * (uint64_t)thread->os_thread + 1;
    *lottery = (struct ear_lottery){start + (*random >> 32) % size, start + size, size};
    return weight ? weight : 1;
}

/* A team waits for whichever of its threads is measuring, so they share one allowance. The first
   thread's time is mostly the region's, so for timing it has one of its own. */
static void weigh_entry(struct ear_thread *thread, struct ear_meter *meter)
{
    bool is_in_team = meter->is_joined || thread->teams.depth > 0 || thread->id > 0;
    uint64_t sharers = is_in_team ? ear_live_threads() : 1;
    uint64_t mean = meter->weights ? meter->ticks / meter->weights + 1 : 1;
    uint64_t timing = ear_run.ticks_per_ms * TIME_PER_COST / TIMINGS_PER_MS;
    uint64_t reading = 2 * thread->meters.reading_ticks * TIME_PER_COST * sharers;
    meter->is_weighed = false;
    meter->weight = draw(&meter->timing, thread, meter->entries,
                         timing * (thread->id > 0 ? sharers : 1) / mean);
    meter->read_weight = 0;
    if (ear_add_to_own(&meter->timed_entries, 1) != meter->reading.next)
        return;
    ear_add_to_own(&meter->read_entries, 1);
    meter->read_weight = meter->weight * draw(&meter->reading, thread, meter->timed_entries,
                                              reading / (mean * meter->weight));
}

/* Returns the time when it was done. The cost follows a rise slowly, and so ignores interruptions.
 */
static uint64_t read_counters(struct ear_thread_meters *meters, struct ear_reading *readings,
                              uint64_t before)
{
    ear_read_counters(&meters->files, readings);
    uint64_t after = ear_ticks(), usual = meters->reading_ticks;
    meters->reading_ticks =
        usual ? ear_at_most(after - before, usual + usual / 4 + 1) : after - before;
    return after;
}

void ear_start_measuring(struct ear_thread *thread, struct ear_meter *meter)
{
    weigh_entry(thread, meter);
    if (meter->read_weight) {
        struct ear_reading readings[EAR_MAX_COUNTERS];
        read_counters(&thread->meters, readings, ear_ticks());
        for (uint32_t index = 0; index < ear_counter_count; index++)
            meter->counters[index].start = readings[index];
    }
    atomic_store_explicit(&meter->start_ticks, ear_ticks(), memory_order_relaxed);
}

/* Of a stretch of `ticks` up to `end`. Returns the time when it was done. */
static uint64_t add_counts(struct ear_thread *thread, struct ear_meter *meter, uint64_t ticks,
                           uint64_t end)
{
    struct ear_reading readings[EAR_MAX_COUNTERS];
    uint64_t resumed = read_counters(&thread->meters, readings, end), weight = meter->read_weight;
    uint64_t rate = ear_run.ticks_per_ms,
             ns = ticks / rate * 1000000 + ticks % rate * 1000000 / rate;
    for (uint32_t index = 0; index < ear_counter_count; index++) {
        struct ear_reading *start = &meter->counters[index].start, now = readings[index];
        struct ear_summed_reading *sum = &meter->counters[index].sum;
        enum ear_counter_source source = ear_counters[index].source;
        if (now.count < start->count || (source == EAR_FROM_PERF && !now.enabled_ns))
            meter->lost_counters |= (uint64_t)1 << index;
        /* The readings themselves are on the thread's clock, but not in its time. */
        ear_add_to_own(&sum->count,
                       weight * ear_at_most(now.count - start->count,
                                            source == EAR_FROM_CPU_CLOCK ? ns : UINT64_MAX));
        ear_add_to_own(&sum->enabled_ns, weight * (now.enabled_ns - start->enabled_ns));
        ear_add_to_own(&sum->running_ns, weight * (now.running_ns - start->running_ns));
        *start = now;
    }
    return resumed;
}

/* Adds what has passed since the start or the last call. Returns the time to go on from. */
static uint64_t add_stretch(struct ear_thread *thread, struct ear_meter *meter)
{
    uint64_t end = ear_ticks(), began = meter->start_ticks;
    uint64_t ticks = began && end > began ? end - began : 0;
    uint64_t resumed = meter->read_weight ? add_counts(thread, meter, ticks, end) : end;
    atomic_store_explicit(&meter->start_ticks, 0, memory_order_release);
    ear_add_to_own(&meter->ticks, meter->weight * ticks);
    if (!meter->is_weighed) {
        ear_add_to_own(&meter->weights, meter->weight);
        ear_add_to_own(&meter->read_weights, meter->read_weight);
    }
    meter->is_weighed = true;
    return resumed;
}

void ear_stop_measuring(struct ear_thread *thread, struct ear_meter *meter)
{
    add_stretch(thread, meter);
}

void ear_count_reentry(struct ear_thread *thread, const struct ear_region *region)
{
    struct ear_meter *meter = *ear_recent_meter(&thread->meters, region, false);
    if ((meter && meter->region == region) || (meter = ear_find_meter(thread, region, false)))
        ear_add_to_own(&meter->reentries, 1);
}

/* A thread that turns out to belong to a team, or to no region, did not live in the first one. */
static void drop_base(struct ear_thread_meters *meters)
{
    struct ear_meter *base = meters->base;
    if (!base->is_joined && !base->is_weighed) {
        base->timing.next = base->timing.block_end = --base->entries;
        base->reading.next = base->reading.block_end = --base->timed_entries;
        base->read_entries -= base->read_weight > 0;
    }
    atomic_store_explicit(&base->start_ticks, 0, memory_order_relaxed);
    meters->base = NULL;
    ear_state()->body_ends = 0;
}

void ear_meter_life(struct ear_thread *thread, const struct ear_region *region)
{
    struct ear_thread_meters *meters = &thread->meters;
    if (meters->base && meters->base->region != region)
        drop_base(meters);
    if (!meters->base && region)
        meters->base = ear_count_entry(thread, meters, region, false);
}

void ear_meter_team(struct ear_thread *thread, const struct ear_region *region)
{
    struct ear_thread_meters *meters = &thread->meters;
    if (meters->base)
        drop_base(meters);
    if (region && (meters->base = ear_count_entry(thread, meters, region, true))) {
        meters->base_ticks = meters->base->start_ticks;
        meters->body_ends = 0;
        ear_state()->body_ends = 1;
    }
}

/* Tasks can be tiny, so ever more of their ends pass unseen, but no more than a millisecond's. */
void ear_meter_body_end(struct ear_thread *thread)
{
    struct ear_thread_meters *meters = &thread->meters;
    if (ear_state()->body_ends != 0 || !meters->base || !meters->base->is_joined)
        return;
    uint64_t now = add_stretch(thread, meters->base), seen = meters->body_ends;
    uint64_t step = 1 + ear_at_most(seen / ENTRIES_PER_BLOCK,
                                    seen * ear_run.ticks_per_ms / (now - meters->base_ticks + 1));
    atomic_store_explicit(&meters->base->start_ticks, now, memory_order_relaxed);
    meters->body_ends += step;
    ear_state()->body_ends = (int64_t)step;
}

void ear_close_meters(struct ear_thread *thread)
{
    struct ear_thread_meters *meters = &thread->meters;
    for (uint32_t depth = thread->regions.depth; depth-- > 0; meters->open[depth] = NULL)
        if (meters->open[depth])
            add_stretch(thread, meters->open[depth]);
    if (meters->base && !meters->base->is_joined)
        add_stretch(thread, meters->base);
    if (meters->base)
        drop_base(meters);
    ear_close_counters(&meters->files);
}

void ear_restart_meters(struct ear_thread *thread)
{
    newest = NULL;
    forks++;
    if (!thread)
        return;
    struct ear_thread_meters *meters = &thread->meters;
    const struct ear_thread_regions *regions = &thread->regions;
    ear_close_counters(&meters->files);
    for (size_t slot = 0; slot < EAR_RECENT_METERS; slot++)
        meters->recent[slot] = NULL;
    meters->base = NULL;
    ear_meter_life(thread, regions->depth ? regions->stack[0].outer : regions->current);
    for (uint32_t depth = 0; depth < regions->depth; depth++) {
        const struct ear_region *region =
            depth + 1 < regions->depth ? regions->stack[depth + 1].outer : regions->current;
        meters->open[depth] = region->parent == regions->stack[depth].outer
                                  ? ear_count_entry(thread, meters, region, false)
                                  : NULL;
    }
}
