/* SPDX-License-Identifier: MIT */
/* The exact engine's side of the hooks, and its way from there to code that may use any register.
 */
#ifndef EAR_EXACT_HOOKS_H
#define EAR_EXACT_HOOKS_H

#include "runtime/exact/model.h"
#include "runtime/thread.h"

struct exact_thread {
    struct exact_model *model; /* null: there was no memory */
    bool has_unmerged;
};

static inline struct exact_thread *exact_thread_of(struct ear_thread *thread)
{
    return (struct exact_thread *)thread->engine_data;
}

/* For ear_engine. */
void exact_select(struct ear_thread *thread, const struct ear_selection *selection);
struct ear_grant exact_grant(struct ear_thread *thread, unsigned slot, int64_t units);
void exact_access(struct ear_thread *thread, uint32_t token, const struct ear_access *access);
bool exact_repeat(struct ear_thread *thread, unsigned sites, uint64_t turns);
void exact_catch_up(struct ear_thread *thread, enum ear_catch_up reason);

/* For ear_call_engine, with the calling thread. Each empties the log; the later ones do more. */
void exact_start_thread(void *thread);
void exact_drain(void *thread);
void exact_drain_and_merge(void *thread);
void exact_hand_over(void *thread);
void exact_end_thread(void *thread);

#endif
