/* SPDX-License-Identifier: MIT */
#include "runtime/probe/timer.h"

#include <sys/resource.h>
#include <sys/syscall.h>

#include "runtime/run.h"

#define COST_SCALE 256
#define COST_MEMORY 128 /* calibrations that the running mean remembers */
#define READS_PER_CALIBRATION 16
/* No read is as slow as an interrupt, but one can be as slow as a page fault. */
#define INTERRUPT_NS 3000
#define FAULT_NS 500

static int64_t hit_latency; /* in 1/COST_SCALE ticks */

static uint64_t ticks_in(uint64_t nanoseconds)
{
    return ear_run.ticks_per_ms * nanoseconds / 1000000;
}

/* A read that hits the first-level cache, less what such a read takes, is the timer's own cost. */
static void calibrate(struct probe_timer *timer, int64_t memory)
{
    struct ear_timing timing = ear_time_read(timer);
    uint64_t ticks = timing.end - timing.start;
    if (ticks < ticks_in(FAULT_NS))
        timer->cost += ((int64_t)ticks * COST_SCALE - hit_latency - timer->cost) / memory;
}

int64_t probe_timer_cost(const struct probe_timer *timer)
{
    return timer->cost / COST_SCALE;
}

static bool has_faulted(struct probe_timer *timer)
{
    struct rusage usage;
    usage.ru_minflt = usage.ru_majflt = 0;
    ear_syscall(SYS_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0, 0);
    long before = timer->faults;
    timer->faults = usage.ru_minflt + usage.ru_majflt;
    return timer->faults != before;
}

struct probe probe_read(struct probe_timer *timer, const void *address)
{
    if (!address)
        return (struct probe){ear_ticks(), 0, false};
    for (int64_t round = 1; timer->reads == 0 && round <= COST_MEMORY; round++)
        calibrate(timer, round);
    if (++timer->reads % READS_PER_CALIBRATION == 0)
        calibrate(timer, COST_MEMORY);

    struct ear_timing timing = ear_time_read(address);
    uint64_t ticks = timing.end - timing.start;
    struct probe probe = {timing.start, 0, false};
    if (ticks > ticks_in(INTERRUPT_NS) || (ticks > ticks_in(FAULT_NS) && has_faulted(timer)))
        return probe;

    /* Fractions of the cost carry over, so that means come out right. */
    timer->remainder += timer->cost;
    probe.latency = (int32_t)((int64_t)ticks - timer->remainder / COST_SCALE);
    timer->remainder %= COST_SCALE;
    probe.is_timed = true;
    return probe;
}

/* The quickest of a few chains of dependent reads of one word. */
static int64_t measure_hit_latency(void)
{
    enum { ROUNDS = 4, READS = 2048 };
    const void *volatile self = (const void *)&self;
    uint64_t quickest = UINT64_MAX;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const void *link = self;
        uint64_t start = ear_time_read(link).end;
        for (unsigned read = 0; read < READS; read++)
            link = *(const void *const volatile *)link;
        uint64_t ticks = ear_time_read(link).start - start;
        quickest = ticks < quickest ? ticks : quickest;
    }
    return (int64_t)(quickest * COST_SCALE / READS);
}

/* Times delays of every length, and looks at the gaps between the shorter readings. */
static uint32_t measure_step(void)
{
    enum { DELAYS = 256, ROUNDS = 3, READINGS = 512, SPAN = 96 };
    uint8_t counts[READINGS];
    for (unsigned reading = 0; reading < READINGS; reading++)
        counts[reading] = 0;
    for (unsigned trial = 0; trial < DELAYS * ROUNDS; trial++) {
        uint64_t start = ear_time_read(counts).end;
        for (uint64_t delay = trial % DELAYS, chain = start; delay > 0; delay--)
            __asm__ volatile("" : "+r"(chain));
        uint64_t ticks = ear_time_read(counts).start - start;
        if (ticks < READINGS)
            counts[ticks] = 1;
    }

    /* The median, since the delays themselves leave a gap here and there. */
    uint8_t gaps[SPAN + 1];
    for (unsigned gap = 0; gap <= SPAN; gap++)
        gaps[gap] = 0;
    unsigned covered = 0;
    for (unsigned reading = 0, previous = 0; reading < READINGS && covered < SPAN; reading++) {
        if (!counts[reading])
            continue;
        if (previous) {
            gaps[reading - previous < SPAN ? reading - previous : SPAN]++;
            covered += reading - previous;
        }
        previous = reading;
    }
    unsigned step = 1;
    for (unsigned below = gaps[1]; step < SPAN && 2 * below < covered; below += step * gaps[step])
        step++;
    return step;
}

uint32_t probe_timer_start(void)
{
    hit_latency = measure_hit_latency();
    return measure_step();
}
