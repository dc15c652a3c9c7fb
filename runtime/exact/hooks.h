/* SPDX-License-Identifier: MIT */
/* The exact engine's side of the hooks. */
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

#endif
