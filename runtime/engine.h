/* SPDX-License-Identifier: MIT */
/* What an engine provides. It turns a thread's accesses into samples for ear_queue_sample. */
#ifndef EAR_ENGINE_H
#define EAR_ENGINE_H

#include <stddef.h>

#include "runtime/abi.h"
#include "runtime/settings.h"

struct ear_thread;

/* An access in the instrumented copy. Lanes that are masked off have been left out. */
struct ear_access {
    struct ear_site *site;
    const void *instruction;
    uintptr_t address;
    uint64_t size;
};

/* The next units of a slot: how many, and the token for ear_state.unit while they run. With
   token 0 they run in the fast copy, and may be more than were asked about. */
struct ear_grant {
    int64_t units;
    uint32_t token;
};

struct ear_engine {
    const char *name, *latency_unit;
    uint64_t columns;   /* the optional ones of its samples */
    size_t thread_size; /* of ear_thread.engine_data, which starts zeroed */

    /* Calibrates, and adds its own INFO rows. */
    void (*start)(void);
    /* Corrects what it cannot honour in a selection that `source` asked for, and says so. */
    void (*check_selection)(struct ear_selection *selection, const char *source);

    /* The rest run in hooks, on the thread itself. */

    /* The thread starts to record, changes selection, or (null) stops. The engine sets the
       countdowns of ear_state: one that needs no instrumented copy leaves them at EAR_NEVER. */
    void (*select)(struct ear_thread *thread, const struct ear_selection *selection);
    /* A slot's countdown has run out, with `units` ready to run, in a region or not. */
    struct ear_grant (*grant)(struct ear_thread *thread, unsigned slot, int64_t units);
    /* Under wants_every_unit the token can be 0. */
    void (*access)(struct ear_thread *thread, uint32_t token, const struct ear_access *access);
    /* A unit spent this long in a call that ran no instrumented code. Returns the time that this
       stands for in the whole run. */
    int64_t (*weigh_unseen)(struct ear_thread *thread, uint32_t token, uint64_t ticks);
};

extern const struct ear_engine ear_probe_engine;

#endif
