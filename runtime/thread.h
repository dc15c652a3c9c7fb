/* SPDX-License-Identifier: MIT */
/* The runtime's record of each thread. Safe in hooks. */
#ifndef EAR_THREAD_H
#define EAR_THREAD_H

#include <pthread.h>

#include "runtime/counters/meters.h"
#include "runtime/objects/objects.h"
#include "runtime/queue.h"
#include "runtime/regions.h"
#include "runtime/teams.h"

enum ear_life { EAR_THREAD_LIVE, EAR_THREAD_ENDED, EAR_THREAD_STARTING };

/* Only its own thread writes it. A record whose thread has ended goes to a new thread. */
struct ear_thread {
    struct ear_thread *next;
    _Atomic enum ear_life life;
    uint32_t number; /* of the record */
    uint32_t id, os_thread;
    bool has_borrowed_id;  /* that of the record's last thread */
    _Atomic uint64_t seat; /* its team's leader and its number there; 0: it is in none */
    uint64_t start_ticks;
    struct ear_queue queue;

    /* From here on, zeroed for each new thread. */
    volatile uintptr_t hook_frame; /* where it entered the runtime; 0: it is outside */
    struct ear_thread_regions regions;
    struct ear_thread_teams teams;
    struct ear_thread_objects objects;
    struct ear_thread_meters meters;
    uint64_t call_ticks;
    _Atomic int64_t unseen_ticks;
    _Alignas(16) char engine_data[];
};

extern _Thread_local struct ear_thread *ear_this_thread;

/* Made at the start of the run, with ear_thread_end for its destructor. */
extern pthread_key_t ear_thread_exit_key;
void ear_thread_end(void *record);

/* Makes the calling thread's record. Null if it cannot, or if the thread is on its way out.
 `team` is from ear_team_of, or 0. */
struct ear_thread *ear_thread_attach(uint64_t team);

/* Whether a signal handler has jumped out of the hook that the thread seems to be in. */
bool ear_has_abandoned_hook(const struct ear_thread *thread, uintptr_t frame);

/* Returns false in a signal handler or an allocator that has interrupted the runtime. */
static inline bool ear_enter_runtime(struct ear_thread *thread, const void *frame)
{
    if (__builtin_expect(thread->hook_frame != 0, 0) &&
        !ear_has_abandoned_hook(thread, (uintptr_t)frame))
        return false;
    thread->hook_frame = (uintptr_t)frame;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

static inline void ear_leave_runtime(struct ear_thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread->hook_frame = 0;
}

/* For a forked child: before its recorder starts, and after. */
void ear_keep_only_this_thread(void);
void ear_resume_this_thread(void);

/* All that there have been, if some have shared an id; else 0. */
uint64_t ear_threads_beyond_ids(void);

/* The list only grows. */
struct ear_thread *ear_first_thread(void);
uint32_t ear_live_threads(void);

/* Whether the main thread has left by pthread_exit. */
bool ear_main_thread_ended(void);

struct ear_coverage {
    uint64_t covered_ticks, unseen_ticks;
};

/* Of the thread that has spent longest in regions that it began. */
struct ear_coverage ear_coverage(void);

#endif
