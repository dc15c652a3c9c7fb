/* SPDX-License-Identifier: MIT */
/* A thread's small allocations, and the lock that guards what threads share. */
#ifndef EAR_EXACT_ARENA_H
#define EAR_EXACT_ARENA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

struct exact_arena {
    char *next, *end;
};

/* Zeroed, in cache lines of its own, and never freed. Null if there is no memory. */
void *exact_allocate(struct exact_arena *arena, size_t size);

typedef _Atomic bool exact_lock;

static inline bool exact_try_lock(exact_lock *lock)
{
    return !atomic_exchange_explicit(lock, true, memory_order_acquire);
}

/* False if tracing has stopped and the holder does not come back. */
bool exact_wait_for_lock(exact_lock *lock);

static inline bool exact_take_lock(exact_lock *lock)
{
    return exact_try_lock(lock) || exact_wait_for_lock(lock);
}

static inline void exact_unlock(exact_lock *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

#endif
