/* SPDX-License-Identifier: MIT */
/* The state of the whole run. Safe in hooks. */
#ifndef EAR_RUN_H
#define EAR_RUN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "runtime/abi.h"
#include "runtime/engine.h"
#include "runtime/machine.h"

struct ear_run {
    _Atomic bool is_tracing;
    const char *_Atomic failure; /* why it stopped early; the recorder prints it */
    int process;   /* the traced one; a child that is not traced has its parent here */
    bool is_child; /* forked from a traced process */
    const struct ear_engine *engine;
    ptrdiff_t state_offset; /* of the one ear_state, from the thread pointer */
    uint64_t start_ticks, ticks_per_ms;
    int (*omp_get_thread_num)(void);
};

extern struct ear_run ear_run;

static inline bool ear_is_tracing(void)
{
    return atomic_load_explicit(&ear_run.is_tracing, memory_order_relaxed);
}

/* Stops tracing. `reason` must outlive the run. */
static inline void ear_fail(const char *reason)
{
    const char *none = NULL;
    atomic_compare_exchange_strong(&ear_run.failure, &none, reason);
    atomic_store(&ear_run.is_tracing, false);
}

static inline void ear_catch_up(struct ear_thread *thread, enum ear_catch_up reason)
{
    if (ear_run.engine->catch_up)
        ear_run.engine->catch_up(thread, reason);
}

static inline struct ear_state *ear_state(void)
{
    return (struct ear_state *)(ear_thread_pointer() + ear_run.state_offset);
}

/* The calling thread goes back to the fast copy. */
static inline void ear_stop_instrumenting(void)
{
    struct ear_state *state = ear_state();
    state->unit = state->wants_every_unit = 0;
    state->log_end = NULL;
}

static inline uint64_t ear_at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

static inline uint64_t ear_clamp(uint64_t value, uint64_t least, uint64_t most)
{
    return value < least ? least : ear_at_most(value, most);
}

static inline const char *ear_text_of(const void *record, ear_text text)
{
    return (const char *)record + text;
}

#define EAR_FOR_EACH_UNIT(unit, module)                                                            \
    for (const struct ear_unit *(unit) = (module)->units; (unit) < (module)->units_end; (unit)++)

#endif
