/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/attribution.h"

#include <time.h>

#include "runtime/pmu/instructions.h"

#define RED_ZONE 128

struct attribution {
    struct pmu_reader reader;
    struct pmu_thread *thread;
    uint32_t region;
    uint64_t epoch, now_ticks, now_ns;
    struct pmu_instruction *instruction; /* of the last sample */
};

static bool claims(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    struct attribution *attribution = (struct attribution *)reader;
    uintptr_t address = sample->instruction - sample->is_after;
    if (!attribution->instruction || attribution->instruction->address != address)
        attribution->instruction = pmu_instruction_at(address);
    return attribution->instruction && !attribution->instruction->is_ours;
}

/* Counted back from now, since the clock's rate is known only roughly. */
static uint64_t ticks_of(const struct attribution *attribution, uint64_t time)
{
    uint64_t age = attribution->now_ns > time ? attribution->now_ns - time : 0;
    uint64_t ticks = attribution->now_ticks - age * ear_run.ticks_per_ms / 1000000;
    struct pmu_thread *thread = attribution->thread;
    return thread->last_ticks = ticks > thread->last_ticks ? ticks : thread->last_ticks;
}

/* A page fault does not say whether it was a store. The first touch of a page mostly is. */
static bool is_store(const struct pmu_sample *sample, const struct ear_site *site)
{
    if (sample->operation != PMU_UNKNOWN_OPERATION)
        return sample->operation == PMU_STORE;
    return !site || !site->size || site->flags & EAR_SITE_STORE;
}

static void take(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    struct attribution *attribution = (struct attribution *)reader;
    struct ear_thread *owner = attribution->thread->owner;
    const struct ear_site *site = attribution->instruction->site;
    struct ear_sample row = pmu_trace_sample(sample);
    row.flags |= is_store(sample, site) ? EAR_SAMPLE_STORE : 0;
    row.size = site && sample->operation != PMU_FETCH ? site->size : 0;
    row.time = ticks_of(attribution, sample->time);
    row.weight = sample->period;
    row.region = attribution->region;
    row.epoch = attribution->epoch;
    row.thread = owner->id;
    row.site = pmu_site_id(attribution->instruction);
    if (sample->first_register)
        ear_note_stack_depth(&owner->objects, sample->first_register - RED_ZONE);
    row.object = sample->operation == PMU_FETCH ? ear_code_object_at(sample->address)
                                                : ear_object_at(owner, row.site, sample->address);
    struct pmu_thread *thread = attribution->thread;
    atomic_store_explicit(&thread->sampled_events, thread->sampled_events + row.weight,
                          memory_order_relaxed);
    ear_queue_complete_sample(&owner->queue, &row);
}

/* The thread changes its region only while its ring is empty. So the ring is looked at first. */
bool pmu_attribute_samples(struct pmu_thread *thread, struct pmu_sampler *sampler, uint64_t room)
{
    uint64_t bytes = pmu_ring_waiting(sampler->ring.page);
    if (bytes == 0)
        return true;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct attribution attribution = {.reader = {claims, take, room},
                                      .thread = thread,
                                      .region = thread->region,
                                      .epoch = thread->epoch,
                                      .now_ticks = ear_ticks(),
                                      .now_ns = (uint64_t)now.tv_sec * 1000000000u +
                                                (uint64_t)now.tv_nsec};
    if (!attribution.region)
        attribution.reader.claims = NULL;
    return pmu_sampler_drain(sampler, bytes, &attribution.reader);
}
