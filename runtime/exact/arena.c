/* SPDX-License-Identifier: MIT */
#include "runtime/exact/arena.h"

#include <sys/syscall.h>

#include "runtime/memory.h"
#include "runtime/patience.h"

#define PIECE_SIZE ((size_t)1 << 18)
#define SPINS 256
/* A thread may have left a lock for good, by exit or longjmp in a signal handler. */
#define LONGEST_WAIT_MS 30000
#define LONGEST_WAIT_AFTER_STOP_MS 500

void *exact_allocate(struct exact_arena *arena, size_t size)
{
    size = (size + EAR_LINE_SIZE - 1) & -(size_t)EAR_LINE_SIZE;
    if (size > PIECE_SIZE / 4)
        return ear_map(size);
    if ((size_t)(arena->end - arena->next) < size) {
        char *piece = ear_map(PIECE_SIZE);
        if (!piece)
            return NULL;
        *arena = (struct exact_arena){piece, piece + PIECE_SIZE};
    }
    arena->next += size;
    return arena->next - size;
}

bool exact_wait_for_lock(exact_lock *lock)
{
    struct ear_patience patience = {0};
    for (unsigned tries = 0;
         atomic_load_explicit(lock, memory_order_relaxed) || !exact_try_lock(lock); tries++) {
        if (tries < SPINS)
            continue;
        uint64_t limit = ear_is_tracing() ? LONGEST_WAIT_MS : LONGEST_WAIT_AFTER_STOP_MS;
        if (ear_has_waited(&patience, limit)) {
            if (ear_is_tracing())
                ear_fail("a thread did not come back from the cache model");
            return false;
        }
        ear_syscall(SYS_sched_yield, 0, 0, 0, 0, 0);
    }
    return true;
}
