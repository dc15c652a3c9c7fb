/* SPDX-License-Identifier: MIT */
/* Times single reads on the real machine. Safe in hooks. */
#ifndef EAR_PROBE_TIMER_H
#define EAR_PROBE_TIMER_H

#include <stdbool.h>
#include <stdint.h>

/* One thread's. Starts zeroed. */
struct probe_timer {
    int64_t cost;      /* of the timer itself, in 1/256 ticks */
    int64_t remainder; /* of the cost, still to be subtracted */
    uint32_t reads;
    long faults; /* the thread's count when it was last asked for */
};

struct probe {
    uint64_t time;
    int32_t latency;

    bool is_timed; /* it read, and no interrupt or page fault came between */
};

/* With a null address, only tells the time. */
struct probe probe_read(struct probe_timer *timer, const void *address);

/* The ticks that timing nothing takes. */
int64_t probe_timer_cost(const struct probe_timer *timer);

/* Call it first. Returns the ticks by which the timer moves at once: single samples resolve
   nothing finer. */
uint32_t probe_timer_start(void);

#endif
