/* SPDX-License-Identifier: MIT */
#include "runtime/probe/resolution.h"

#include "runtime/machine.h"

/* A step any longer would hide a hit in the last-level cache. */
#define LONGEST_STEP_NS 15
#define STEPS 64

/* The counter may claim a gigahertz, and still move by 20 or 40 at a time. */
static uint64_t least_step(void)
{
    uint64_t least = UINT64_MAX, before = ear_ticks();
    for (unsigned steps = 0; steps < STEPS;) {
        uint64_t now = ear_ticks();
        if (now != before) {
            least = now - before < least ? now - before : least;
            steps++;
        }
        before = now;
    }
    return least;
}

unsigned probe_coarse_step_ns(void)
{
    uint64_t rate = ear_machine_slow_timer_hz();
    uint64_t step = rate ? least_step() * 1000000000u / rate : 0;
    return step > LONGEST_STEP_NS ? (unsigned)step : 0;
}
