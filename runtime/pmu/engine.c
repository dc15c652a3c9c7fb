/* SPDX-License-Identifier: MIT */
/* The pmu engine: the hardware samples the fast copy. This file is its side of the hooks, which
   leave the general registers only when there are samples to read or a sampler to switch. */
#include "runtime/pmu/calls.h"
#include "runtime/pmu/instructions.h"
#include "runtime/pmu/setup.h"
#include "runtime/pmu/threads.h"

/* After a region this brief the sampler stays on, until the recorder finds the thread idle. */
#define BRIEF_REGIONS_PER_MS 2

static void make_call(struct pmu_call call)
{
    ear_call_library(pmu_run_call, &call);
}

static void drain(struct ear_thread *owner)
{
    if (pmu_has_samples(*pmu_record_of(owner)))
        make_call((struct pmu_call){PMU_DRAIN, owner, NULL});
}

/* SPE's packets reach their ring only when it is switched off. */
static bool may_stay_on(const struct pmu_thread *thread)
{
    const struct pmu_sampler *sampler = thread->active ? thread->active->sampler : NULL;
    return !sampler || !sampler->ring.packets;
}

static void leave(struct ear_thread *owner, struct pmu_thread *thread)
{
    if (thread->region &&
        ear_ticks() - thread->entered_ticks > ear_run.ticks_per_ms / BRIEF_REGIONS_PER_MS)
        make_call((struct pmu_call){PMU_SWITCH_OFF, owner, NULL});
    atomic_store_explicit(&thread->region, 0, memory_order_release);
}

static void enter(struct ear_thread *owner, struct pmu_thread *thread,
                  const struct ear_selection *selection)
{
    if (!thread->region)
        atomic_store_explicit(&thread->entered_ticks, ear_ticks(), memory_order_relaxed);
    bool is_same = thread->active && ear_is_same_selection(&thread->active->selection, selection);
    if (!is_same && thread->is_on)
        make_call((struct pmu_call){PMU_SWITCH_OFF, owner, NULL});
    thread->region = owner->regions.current->id;
    if (!is_same || !thread->is_on)
        make_call((struct pmu_call){PMU_SWITCH_ON, owner, selection});

    for (unsigned slot = 0; thread->poll_units && thread->is_parked && slot < EAR_SLOTS; slot++)
        ear_state()->countdown[slot] = 0;
    thread->is_parked &= !thread->poll_units;
}

static void select_region(struct ear_thread *owner, const struct ear_selection *selection)
{
    if (!*pmu_record_of(owner) && selection)
        make_call((struct pmu_call){PMU_BEGIN, owner, NULL});
    struct pmu_thread *thread = *pmu_record_of(owner);
    if (!thread)
        return;
    if (thread->is_on && !may_stay_on(thread))
        make_call((struct pmu_call){PMU_SWITCH_OFF, owner, NULL});
    drain(owner);
    if (selection)
        enter(owner, thread, selection);
    else
        leave(owner, thread);
}

/* Page faults can outrun the recorder, so a thread that samples them also looks at its own ring
   between iterations of the fast copy. */
static struct ear_grant grant(struct ear_thread *owner, unsigned slot, int64_t units)
{
    (void)slot, (void)units;
    struct pmu_thread *thread = *pmu_record_of(owner);
    if (thread && thread->poll_units && thread->is_on) {
        drain(owner);
        return (struct ear_grant){thread->poll_units, 0};
    }
    if (thread)
        thread->is_parked = true;
    return (struct ear_grant){EAR_NEVER, 0};
}

static void begin_epoch(struct ear_thread *owner)
{
    struct pmu_thread *thread = *pmu_record_of(owner);
    if (!thread)
        return;
    drain(owner);
    atomic_store_explicit(&thread->epoch, ear_epoch(owner), memory_order_release);
}

/* Once tracing has stopped this may be a forked child, which has no rings. */
static void catch_up(struct ear_thread *owner, enum ear_catch_up reason)
{
    if (reason == EAR_BEFORE_THREAD_END && ear_is_tracing() && *pmu_record_of(owner))
        make_call((struct pmu_call){PMU_END, owner, NULL});
}

struct ear_engine ear_pmu_engine = {
    .name = "pmu",
    .events = UINT32_MAX,
    .thread_size = sizeof(struct pmu_thread *),
    .find_obstacle = pmu_find_obstacle,
    .start = pmu_start,
    .check_selection = pmu_check_selection,
    .load_module = pmu_load_code_table,
    .forget_parent = pmu_forget_parent,
    .select = select_region,
    .grant = grant,
    .catch_up = catch_up,
    .begin_epoch = begin_epoch,
    .release = pmu_release,
    .collect = pmu_collect,
    .write_totals = pmu_write_totals,
};
