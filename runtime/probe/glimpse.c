/* SPDX-License-Identifier: MIT */
#include "runtime/probe/glimpse.h"

#include <sys/syscall.h>

#include "runtime/definitions.h"
#include "runtime/probe/schedule.h"
#include "runtime/thread.h"

/* The interval doubles with each idle glimpse, so a loop that fills nothing soon pays nothing. */
#define SHORTEST_INTERVAL ((int64_t)1 << 14)
#define MOST_DOUBLINGS 9
/* It doubles with each so many rows as well. */
#define ROWS_PER_DOUBLING 256
#define SMALLEST_BLOCK (8u << 20)
#define HUGE_PAGE ((uintptr_t)2 << 20)

int64_t probe_glimpse_interval(const struct probe_glimpses *glimpses, unsigned slot)
{
    uint32_t doublings = glimpses->idle[slot] + glimpses->rows / ROWS_PER_DOUBLING;
    return SHORTEST_INTERVAL << (doublings < 2 * MOST_DOUBLINGS ? doublings : 2 * MOST_DOUBLINGS);
}

struct ear_grant probe_glimpse_grant(struct probe_glimpses *glimpses, unsigned slot)
{
    glimpses->watching ^= 1u << slot;
    if (!(glimpses->watching >> slot & 1))
        return (struct ear_grant){probe_glimpse_interval(glimpses, slot), 0};
    if (glimpses->idle[slot] < MOST_DOUBLINGS)
        glimpses->idle[slot]++;
    return (struct ear_grant){1, probe_token(0, slot)};
}

/* A touch may have brought in a whole huge page, so it asks about the one after. */
static bool is_untouched_ahead(uintptr_t address, struct ear_span block)
{
    uintptr_t ahead = (address | (HUGE_PAGE - 1)) + 1;
    unsigned char resident = 1;
    return ahead - block.start < block.size &&
           ear_syscall(SYS_mincore, (long)ahead, 1, (long)&resident, 0, 0) == 0 && !(resident & 1);
}

void probe_glimpse(struct ear_thread *thread, struct probe_glimpses *glimpses, unsigned slot,
                   const struct ear_access *access)
{
    if (!(access->site->flags & EAR_SITE_STORE))
        return;
    struct ear_found_block found = ear_find_block(access->address);
    if (found.size < SMALLEST_BLOCK && (found.size || !ear_module_at(access->address)))
        return;
    struct ear_span block = ear_span_at(thread, &glimpses->recent, access->address);
    if (block.size < SMALLEST_BLOCK || !block.object)
        return;

    struct probe_front *front =
        &glimpses->fronts[(block.start * 0x9e3779b97f4a7c15u >> 32) % PROBE_GLIMPSED_BLOCKS];
    if (front->block == block.start && front->address && front->address < access->address) {
        glimpses->rows++;
        EAR_DEFINE(EAR_TABLE_FIRST_TOUCH, EAR_NUMBER(ADDRESS, front->address),
                   EAR_NUMBER(SIZE, access->address - front->address),
                   EAR_NUMBER(OBJECT, block.object), EAR_NUMBER(THREAD, thread->id),
                   EAR_NUMBER(SITE, ear_site_id(access)), EAR_NUMBER(REGION, 0));
    }
    bool is_front = is_untouched_ahead(access->address, block);
    *front = (struct probe_front){block.start, is_front ? access->address : 0};
    if (is_front)
        glimpses->idle[slot] = 0;
}
