/* SPDX-License-Identifier: MIT */
/* Each thread's samplers, and the way from their rings to its queue.

   A sample is attributed when its ring is read, so that must happen before its thread's region or
   epoch changes, and before any thread frees memory. The thread, the recorder and one that frees
   all read it, under the thread's lock. Finding it empty takes no lock and no system call. */
#ifndef EAR_PMU_THREADS_H
#define EAR_PMU_THREADS_H

#include "runtime/pmu/sampler.h"
#include "runtime/thread.h"

/* A thread with more kinds of region than this closes a sampler to open another. */
#define PMU_SAMPLERS 4

struct pmu_thread {
    /* What others look at for every free. */
    struct pmu_thread *next;
    const struct perf_event_mmap_page *_Atomic watched; /* the active sampler's ring */

    _Alignas(64) _Atomic bool is_taken, is_locked;
    _Atomic bool is_on;       /* the active sampler; outside a region too, for a while */
    _Atomic bool is_scanning; /* it is looking at other threads' rings, which must stay mapped */
    _Atomic uint32_t region;  /* 0: outside */
    _Atomic uint64_t epoch, entered_ticks;

    /* Only the thread itself changes these. */
    struct ear_thread *owner;
    struct pmu_slot {
        struct ear_selection selection;
        struct pmu_sampler *sampler; /* made when first needed; closed if it has no plan */
        bool is_used;
    } slots[PMU_SAMPLERS], *active;
    int64_t poll_units;     /* 0: the recorder alone keeps the ring from filling */
    uint64_t light_threads; /* that have had this record, one after another */
    bool is_parked;         /* some countdown is at EAR_NEVER */

    /* Under the lock. */
    uint64_t last_ticks, idle_since;
    struct pmu_counts closed; /* of the samplers that are gone */
    _Atomic uint64_t sampled_events;

    struct pmu_counts counts; /* the recorder's own: of all its samplers, when last asked */
};

static inline bool pmu_has_samples(const struct pmu_thread *thread)
{
    const struct perf_event_mmap_page *ring = thread->watched;
    return ring && pmu_ring_waiting(ring);
}

/* The rest use any register. */

/* Between these two, errno may change, signals wait, and the thread cannot be cancelled. */
struct pmu_host_state {
    int error, cancellation;
};
struct pmu_host_state pmu_save_host_state(void);
void pmu_restore_host_state(struct pmu_host_state state);

void pmu_threads_start(void);

/* Null if there is no memory. */
struct pmu_thread *pmu_thread_begin(struct ear_thread *owner);

/* These are for the thread itself. */
void pmu_thread_drain(struct pmu_thread *thread);
void pmu_thread_switch_on(struct pmu_thread *thread, const struct ear_selection *selection);
void pmu_thread_switch_off(struct pmu_thread *thread);
void pmu_thread_end(struct pmu_thread *thread);

/* `caller` may be null. Keeps the host's state. */
void pmu_drain_all(struct pmu_thread *caller);

/* The engine's callbacks of these names. */
void pmu_forget_parent(void);
unsigned pmu_collect(void);
bool pmu_write_totals(struct ear_encoder *encoder);

#endif
