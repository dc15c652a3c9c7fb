/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/threads.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "runtime/definitions.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/patience.h"
#include "runtime/pmu/attribution.h"
#include "runtime/pmu/setup.h"
#include "runtime/recorder.h"
#include "runtime/row_writer.h"
#include "runtime/signals.h"

#define LONGEST_LOCK_WAIT_MS 10000
#define LONGEST_FINISH_MS 1000
#define TUNING_MS 20
#define RECORD_SIZE 64
/* At their quickest, a hardware sampler and a software event fill this many bytes a millisecond. */
#define HARDWARE_BYTES_PER_MS 16384
#define SOFTWARE_BYTES_PER_MS 262144
#define MOST_POLL_UNITS 4096
#define LARGEST_HARDWARE_RING ((size_t)256 << 10)
/* A large ring costs more to map than a brief thread does to run. So after this many threads in a
   row that had little use for theirs, the next gets a small one. */
#define LIGHT_THREADS_IN_A_ROW 16
#define LIGHT_RING ((size_t)64 << 10)

static struct pmu_thread *_Atomic threads;
static unsigned expected_threads;
static uint64_t reported_lost;
static _Atomic uint64_t failed_samplers;

#define FOR_EACH_PMU_THREAD(thread)                                                                \
    for (struct pmu_thread * (thread) = threads; (thread); (thread) = (thread)->next)

struct pmu_host_state pmu_save_host_state(void)
{
    ear_hold_signals();
    struct pmu_host_state state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancellation);
    return state;
}

void pmu_restore_host_state(struct pmu_host_state state)
{
    ear_leave_engine();
    pthread_setcancelstate(state.cancellation, NULL);
    errno = state.error;
    ear_unmask_signals();
}

void pmu_threads_start(void)
{
    const char *wanted = getenv("OMP_NUM_THREADS");
    long count = wanted ? strtol(wanted, NULL, 10) : 0;
    cpu_set_t cores;
    if (count <= 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        count = CPU_COUNT(&cores);
    expected_threads = count > 0 && count < INT16_MAX ? (unsigned)count : 1;
}

static bool try_lock(struct pmu_thread *thread)
{
    return !atomic_exchange_explicit(&thread->is_locked, true, memory_order_acquire);
}

static void unlock(struct pmu_thread *thread)
{
    atomic_store_explicit(&thread->is_locked, false, memory_order_release);
}

/* Returns false when it is time to give up. A signal handler may have jumped out of the runtime. */
static bool keep_waiting(struct ear_patience *patience)
{
    ear_syscall(SYS_sched_yield, 0, 0, 0, 0, 0);
    if (ear_has_waited(patience, LONGEST_LOCK_WAIT_MS))
        ear_fail("a thread is stuck inside the runtime");
    return ear_is_tracing();
}

static bool lock(struct pmu_thread *thread)
{
    for (struct ear_patience patience = {0}; !try_lock(thread);)
        if (!keep_waiting(&patience))
            return false;
    return true;
}

static struct pmu_sampler *active_sampler(const struct pmu_thread *thread)
{
    struct pmu_sampler *sampler = thread->active ? thread->active->sampler : NULL;
    return sampler && sampler->plan ? sampler : NULL;
}

/* Under the lock. Returns false if there are more than `room` samples. */
static bool drain(struct pmu_thread *thread, uint64_t room)
{
    return !thread->watched || pmu_attribute_samples(thread, active_sampler(thread), room);
}

static void switch_off(struct pmu_thread *thread)
{
    thread->is_on = false;
    if (active_sampler(thread))
        pmu_sampler_switch(active_sampler(thread), false);
}

static void close_slot(struct pmu_thread *thread, struct pmu_slot *slot)
{
    slot->is_used = false;
    if (!slot->sampler || !slot->sampler->plan)
        return;
    pmu_sampler_count(slot->sampler, &thread->closed);
    struct ear_patience patience = {0};
    FOR_EACH_PMU_THREAD (other)
        while (other->is_scanning)
            if (!keep_waiting(&patience))
                return;
    pmu_sampler_close(slot->sampler);
}

static void deactivate(struct pmu_thread *thread)
{
    switch_off(thread);
    drain(thread, UINT64_MAX);
    thread->watched = NULL;
    thread->active = NULL;
}

static void note_failure(const struct pmu_thread *thread, int32_t event, const char *obstacle)
{
    if (failed_samplers++ == 0)
        ear_say("thread %u, and perhaps others, cannot sample %s: %s", thread->owner->id,
                ear_event_names[event], obstacle);
}

static size_t ring_size_for(const struct pmu_thread *thread, const struct pmu_plan *plan)
{
    unsigned live = ear_live_threads();
    size_t share = pmu_ring_share(live > expected_threads ? live : expected_threads);
    size_t largest = thread->light_threads >= LIGHT_THREADS_IN_A_ROW ? LIGHT_RING
                     : plan->sources[0].is_thinned                   ? share
                                                                     : LARGEST_HARDWARE_RING;
    return share < largest ? share : largest;
}

static void open_slot(struct pmu_thread *thread, struct pmu_slot *slot,
                      const struct ear_selection *selection)
{
    const struct pmu_plan *plan = pmu_plan_of((enum ear_event)selection->event);
    slot->selection = *selection;
    slot->is_used = true;
    slot->sampler = slot->sampler ? slot->sampler : ear_allocate(sizeof *slot->sampler);
    if (!plan)
        note_failure(thread, selection->event,
                     pmu_find_obstacle((enum ear_event)selection->event, false));
    if (!plan || !slot->sampler)
        return;
    struct pmu_request request = {.period = (uint32_t)selection->period,
                                  .variation = (uint32_t)ear_settings.period_variation,
                                  .min_latency = plan->columns & EAR_COLUMN_BIT(EAR_COLUMN_LATENCY)
                                                     ? (uint32_t)selection->min_latency
                                                     : 0,
                                  .ring_size = ring_size_for(thread, plan)};
    struct pmu_obstacle obstacle;
    if (!pmu_sampler_open(slot->sampler, plan, request, &obstacle))
        note_failure(thread, selection->event, pmu_describe(&obstacle));
}

static struct pmu_slot *slot_for(struct pmu_thread *thread, const struct ear_selection *selection)
{
    struct pmu_slot *slot = thread->slots;
    while (slot < &thread->slots[PMU_SAMPLERS - 1] && slot->is_used &&
           !ear_is_same_selection(&slot->selection, selection))
        slot++;
    if (slot->is_used && ear_is_same_selection(&slot->selection, selection))
        return slot;
    close_slot(thread, slot);
    open_slot(thread, slot, selection);
    return slot;
}

/* Returns false if the program has closed the sampler's descriptors. */
static bool activate(struct pmu_thread *thread, const struct ear_selection *selection)
{
    if (thread->active && !ear_is_same_selection(&thread->active->selection, selection))
        deactivate(thread);
    thread->active = slot_for(thread, selection);
    struct pmu_sampler *sampler = active_sampler(thread);
    thread->watched = sampler ? sampler->ring.page : NULL;
    thread->poll_units = 0;
    if (thread->watched && sampler->plan->sources[0].is_thinned) {
        int64_t units = (int64_t)(sampler->ring.size / RECORD_SIZE / 2);
        thread->poll_units = units < MOST_POLL_UNITS ? units : MOST_POLL_UNITS;
    }
    thread->is_on = true;
    return !sampler || pmu_sampler_switch(sampler, true);
}

void pmu_thread_switch_on(struct pmu_thread *thread, const struct ear_selection *selection)
{
    if (!lock(thread))
        return;
    if (!activate(thread, selection)) {
        struct pmu_slot *broken = thread->active;
        deactivate(thread);
        close_slot(thread, broken);
        activate(thread, selection);
    }
    unlock(thread);
}

void pmu_thread_switch_off(struct pmu_thread *thread)
{
    if (!lock(thread))
        return;
    switch_off(thread);
    drain(thread, UINT64_MAX);
    unlock(thread);
}

void pmu_thread_drain(struct pmu_thread *thread)
{
    if (!lock(thread))
        return;
    drain(thread, UINT64_MAX);
    unlock(thread);
}

struct pmu_thread *pmu_thread_begin(struct ear_thread *owner)
{
    struct pmu_thread *thread = threads;
    while (thread && atomic_exchange(&thread->is_taken, true))
        thread = thread->next;
    if (!thread && (thread = ear_map(sizeof *thread))) {
        thread->is_taken = true;
        EAR_PUSH(&threads, thread);
    }
    if (thread) {
        thread->owner = owner;
        thread->is_parked = true;
        thread->epoch = ear_epoch(owner);
    }
    return thread;
}

void pmu_thread_end(struct pmu_thread *thread)
{
    if (!lock(thread))
        return;
    bool is_light = !thread->watched || thread->watched->data_head < LIGHT_RING / 2;
    thread->light_threads = is_light ? thread->light_threads + 1 : 0;
    deactivate(thread);
    thread->is_scanning = false; /* a signal handler may have left it so */
    for (struct pmu_slot *slot = thread->slots; slot < thread->slots + PMU_SAMPLERS; slot++)
        close_slot(thread, slot);
    thread->region = 0;
    unlock(thread);
    thread->is_taken = false;
}

void pmu_drain_all(struct pmu_thread *caller)
{
    for (struct pmu_thread *next = threads; next; next = next->next) {
        if (caller) {
            caller->is_scanning = true;
            while (next && !pmu_has_samples(next))
                next = next->next;
            atomic_store_explicit(&caller->is_scanning, false, memory_order_release);
        }
        if (!next)
            return;
        struct pmu_host_state host = pmu_save_host_state();
        pmu_thread_drain(next);
        pmu_restore_host_state(host);
    }
}

/* The thread sets its region and then looks at `is_on`, so one of the two sees the other. */
static void switch_off_if_idle(struct pmu_thread *thread)
{
    uint64_t entered = thread->entered_ticks;
    if (!thread->region && entered == thread->idle_since) {
        thread->is_on = false;
        if (thread->region)
            thread->is_on = true;
        else
            switch_off(thread);
    }
    thread->idle_since = entered;
}

/* Under the lock. Returns how long its ring takes to fill, at the least, or 0 if it is not empty.
 */
static unsigned collect_from(struct pmu_thread *thread, bool is_tuning)
{
    struct pmu_sampler *sampler = active_sampler(thread);
    if (!sampler)
        return TUNING_MS;
    if (thread->is_on && !ear_is_tracing())
        switch_off(thread);
    if (!drain(thread, ear_queue_room(&thread->owner->queue)))
        return 0;
    if (thread->is_on && is_tuning) {
        pmu_sampler_tune(sampler);
        switch_off_if_idle(thread);
    }
    size_t rate = thread->poll_units ? SOFTWARE_BYTES_PER_MS : HARDWARE_BYTES_PER_MS;
    return 1 + (unsigned)(sampler->ring.size / rate);
}

unsigned pmu_collect(void)
{
    static uint64_t tuned, stopped;
    uint64_t now = ear_ticks();
    bool is_tuning = now - tuned >= TUNING_MS * ear_run.ticks_per_ms, is_last = !ear_is_tracing();
    tuned = is_tuning ? now : tuned;
    stopped = is_last && !stopped ? now : stopped;

    unsigned rest = TUNING_MS;
    FOR_EACH_PMU_THREAD (thread) {
        unsigned own = is_last ? 0 : 1;
        if (try_lock(thread)) {
            own = collect_from(thread, is_tuning);
            unlock(thread);
        }
        rest = own < rest ? own : rest;
    }
    return is_last && now - stopped > LONGEST_FINISH_MS * ear_run.ticks_per_ms ? TUNING_MS : rest;
}

/* A thread that is busy keeps the counts that it had. */
static void update_counts(struct pmu_thread *thread)
{
    if (!try_lock(thread))
        return;
    struct pmu_counts counts = thread->closed;
    for (struct pmu_slot *slot = thread->slots; slot < thread->slots + PMU_SAMPLERS; slot++)
        if (slot->sampler && slot->sampler->plan)
            pmu_sampler_count(slot->sampler, &counts);
    thread->counts = counts;
    unlock(thread);
}

bool pmu_write_totals(struct ear_encoder *encoder)
{
    struct pmu_counts sum = {0};
    uint64_t sampled_events = 0;
    FOR_EACH_PMU_THREAD (thread) {
        update_counts(thread);
        sum.events += thread->counts.events;
        sum.loads += thread->counts.loads;
        sum.stores += thread->counts.stores;
        sum.lost += thread->counts.lost;
        sum.throttled += thread->counts.throttled;
        sum.unscheduled_ns += thread->counts.unscheduled_ns;
        sampled_events += thread->sampled_events;
    }
    if (sum.lost > reported_lost) {
        ear_count_lost(sum.lost - reported_lost);
        reported_lost = sum.lost;
    }
    const char *const names[] = {"counted_events", "sampled_events", "throttled", "unscheduled_ns",
                                 "failed_samplers"};
    const uint64_t numbers[] = {sum.events, sampled_events, sum.throttled, sum.unscheduled_ns,
                                failed_samplers};
    return ear_write_numbers(encoder, names, numbers, sizeof numbers / sizeof *numbers) &&
           (!sum.loads ||
            ear_write_numbers(encoder, &(const char *){"counted_loads"}, &sum.loads, 1)) &&
           (!sum.stores ||
            ear_write_numbers(encoder, &(const char *){"counted_stores"}, &sum.stores, 1));
}

/* The descriptors still lead to the parent's events. The kernel has not copied the rings. */
void pmu_forget_parent(void)
{
    FOR_EACH_PMU_THREAD (thread)
        for (struct pmu_slot *slot = thread->slots; slot < thread->slots + PMU_SAMPLERS; slot++)
            if (slot->sampler) {
                slot->sampler->ring = (struct pmu_ring){0};
                pmu_sampler_close(slot->sampler);
            }
    threads = NULL;
    failed_samplers = reported_lost = 0;
}
