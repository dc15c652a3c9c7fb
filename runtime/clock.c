/* SPDX-License-Identifier: MIT */
#include "runtime/clock.h"

#include <time.h>

#include "runtime/run.h"

#define SHORTEST_CALIBRATION_NS 50000

struct instant {
    uint64_t ticks, nanoseconds;
};

static struct instant start;
static double nanoseconds_per_tick;

/* The tightest of a few readings, in case one is interrupted. */
static struct instant read_both(void)
{
    struct instant best = {0};
    uint64_t best_spread = UINT64_MAX;
    for (int attempt = 0; attempt < 4; attempt++) {
        struct timespec time;
        uint64_t before = ear_ticks();
        clock_gettime(CLOCK_MONOTONIC, &time);
        uint64_t spread = ear_ticks() - before;
        if (spread < best_spread) {
            best_spread = spread;
            best = (struct instant){before + spread / 2,
                                    (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec};
        }
    }
    return best;
}

void ear_clock_start(void)
{
    start = read_both();
    ear_run.start_ticks = start.ticks;
}

uint64_t ear_clock_calibrate(void)
{
    struct instant now;
    do
        now = read_both();
    while (now.nanoseconds - start.nanoseconds < SHORTEST_CALIBRATION_NS);
    nanoseconds_per_tick =
        (double)(now.nanoseconds - start.nanoseconds) / (double)(now.ticks - start.ticks);
    return (uint64_t)(1e9 / nanoseconds_per_tick);
}

uint64_t ear_nanoseconds(uint64_t ticks)
{
    return (uint64_t)((double)ticks * nanoseconds_per_tick);
}

uint64_t ear_time_of(uint64_t ticks)
{
    return ticks > start.ticks ? ear_nanoseconds(ticks - start.ticks) : 0;
}
