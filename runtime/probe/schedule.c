/* SPDX-License-Identifier: MIT */
#include "runtime/probe/schedule.h"

#include "runtime/run.h"
#include "runtime/thread.h"

#define BURST_ACCESSES 10
#define LONGEST_DENSE_BURST 128
#define WINDOW_SITES 4
/* More sites than L1 has ways, so that a burst can still show a crowded set. */
#define FEWEST_PROBED_WINDOWS 6
/* One window in so many is probed, at most: beyond the first, passing accesses over adds to the
   cost of a sample, but young slots are not held to a rate. */
#define MOST_THINNING 4
#define MOST_YOUNG_THINNING 8
#define LONG_BURST 48 /* accesses */
#define THREAD_SAMPLES_PER_MS 25
#define PROCESS_SAMPLES_PER_MS 400 /* one recorder serves all threads */

/* A stratum holds at most one part in this many of what its slot has seen, which bounds the error
   of a total that ends inside one. Such young slots are sampled on top of the steered rate, so once
   they have used up their allowance they get fewer parts. */
#define YOUNG_PARTS 16
#define THRIFTY_PARTS 4
#define YOUNG_ALLOWANCE 6000 /* samples */
#define YOUNG_ALLOWANCE_PER_MS 2

#define SPACING_SCALE 1024
#define FIRST_SPACING (64 * SPACING_SCALE)
#define MIN_SPACING (SPACING_SCALE / 16)
#define MAX_SPACING ((uint64_t)SPACING_SCALE << 20)
#define STEERING_MS 8 /* how slowly the spacing follows the rate */

/* A long skip is granted in parts, to notice when the units have become slow. */
#define HEARTBEAT_UNITS (1 << 17)
#define STALL_MS 4

uint64_t probe_random(struct probe_schedule *schedule, uint64_t limit)
{
    uint64_t mixed = schedule->random += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    return (uint64_t)((unsigned __int128)mixed * limit >> 64);
}

/* Within 7%, which is all that the spacing needs. */
static uint64_t rough_square_root(uint64_t value)
{
    unsigned half = (unsigned)(64 - __builtin_clzll(value | 1)) / 2;
    return (((uint64_t)1 << half) + (value >> half)) / 2;
}

void probe_schedule_restart(struct probe_schedule *schedule, int32_t period)
{
    for (unsigned index = 0; index < EAR_SLOTS; index++)
        probe_give_up_stratum(&schedule->slots[index]);
    schedule->period = period;
    if (!schedule->spacing) {
        schedule->spacing = FIRST_SPACING;
        schedule->steered_ticks = schedule->granted_ticks = ear_ticks();
        schedule->random = schedule->steered_ticks ^ (uintptr_t)schedule;
    }
}

/* Widens the spacing if `samples` came sooner than the target rate allows, else narrows it. */
static void steer(struct probe_schedule *schedule, uint64_t samples, uint64_t now)
{
    uint64_t per_ms =
        ear_clamp(PROCESS_SAMPLES_PER_MS / (ear_live_threads() | 1), 1, THREAD_SAMPLES_PER_MS);
    uint64_t horizon = STEERING_MS * ear_run.ticks_per_ms;
    uint64_t earned = samples * ear_run.ticks_per_ms / per_ms;
    uint64_t elapsed = ear_clamp(now - schedule->steered_ticks, 0, 3 * horizon);
    uint64_t spacing =
        schedule->spacing * (horizon + ear_clamp(earned, 0, 3 * horizon)) / (horizon + elapsed);
    schedule->spacing = ear_clamp(spacing, MIN_SPACING, MAX_SPACING);
    schedule->steered_ticks = now;
}

static uint64_t longest_stratum(const struct probe_schedule *schedule,
                                const struct probe_slot *slot)
{
    return slot->units_seen /
           (schedule->young_samples < YOUNG_ALLOWANCE ? YOUNG_PARTS : THRIFTY_PARTS);
}

/* Strata grow with the square root of a slot's units, so a loop with 1% of them gets 10% as many
   samples: a slow loop beside a fast one is still seen. */
static uint64_t choose_cells(struct probe_schedule *schedule, struct probe_slot *slot)
{
    if (schedule->period) {
        uint64_t variation =
            ear_settings.selection.period > 0 ? (uint64_t)ear_settings.period_variation : 0;
        uint64_t cells =
            (uint64_t)schedule->period - variation + probe_random(schedule, 2 * variation + 1);
        return ear_clamp(cells, 1, PROBE_MAX_WEIGHT);
    }
    uint64_t wanted = schedule->spacing * rough_square_root(slot->units_seen) / SPACING_SCALE;
    uint64_t most = longest_stratum(schedule, slot);
    slot->is_young = wanted > most;
    return ear_clamp((slot->is_young ? most : wanted) / slot->cell_size, 1, PROBE_MAX_WEIGHT);
}

/* Aims at BURST_ACCESSES, going by the latest burst. */
static void resize_cell(struct probe_slot *slot)
{
    uint32_t size = slot->cell_size;
    uint32_t fitting = size ? size * BURST_ACCESSES / (slot->accesses | 1) : 4;
    slot->cell_size = (uint32_t)ear_clamp(
        (size + (uint32_t)ear_clamp(fitting, 1, BURST_ACCESSES) + 1) / 2, 1, BURST_ACCESSES);
}

/* Many thin bursts tell more than a few dense ones. Every turn of a chosen site is probed, so its
   stride still shows. */
static void choose_windows(struct probe_schedule *schedule, struct probe_slot *slot)
{
    uint32_t most = slot->cells > 1 ? MOST_THINNING : 1, thinning = 1;
    if (slot->is_young && schedule->young_samples >= YOUNG_ALLOWANCE)
        most = MOST_YOUNG_THINNING;
    while (thinning < most && 2 * thinning * FEWEST_PROBED_WINDOWS <= slot->windows)
        thinning *= 2;
    slot->window_mask = thinning - 1;
    slot->window_bits = (uint32_t)probe_random(schedule, thinning);
    slot->windows_seen = slot->windows = 0;
}

static void draw_stratum(struct probe_schedule *schedule, struct probe_slot *slot)
{
    resize_cell(slot);
    int64_t size = slot->cell_size;
    slot->cells = choose_cells(schedule, slot);
    choose_windows(schedule, slot);
    int64_t lead = slot->accesses < LONG_BURST ? size / 2 + 1 : 1;
    slot->accesses = slot->probes = 0;
    int64_t drawn = (int64_t)probe_random(schedule, slot->cells);
    int64_t gap = slot->rest + drawn * size;
    slot->lead = gap < lead ? gap : lead;
    slot->skip = gap - slot->lead;
    slot->take = size;
    slot->rest = ((int64_t)slot->cells - 1 - drawn) * size;
}

/* A unit can hold any number of accesses, through the functions that it calls, so the longer a
   burst gets the more it is thinned. */
uint64_t probe_thin(struct probe_schedule *schedule, struct probe_slot *slot,
                    const struct ear_site *site)
{
    uint32_t index = slot->accesses++;
    if (schedule->period)
        return 1;
    uintptr_t window = (uintptr_t)site / (WINDOW_SITES * sizeof *site);
    slot->windows += !(slot->windows_seen >> window % 64 & 1);
    slot->windows_seen |= (uint64_t)1 << window % 64;
    if ((window & slot->window_mask) != slot->window_bits)
        return 0;
    uint64_t factor = index / LONGEST_DENSE_BURST / (slot->window_mask + 1) + 1;
    if (factor > 1 && probe_random(schedule, factor) != 0)
        return 0;
    slot->probes++;
    return (slot->window_mask + 1) * factor;
}

static struct ear_grant spend(struct probe_slot *slot, int64_t *units, int64_t most, uint32_t token)
{
    int64_t granted = *units < most ? *units : most;
    *units -= granted;
    slot->units_seen += (uint64_t)granted;
    return (struct ear_grant){granted, token};
}

static void charge_young(struct probe_schedule *schedule, uint64_t samples, uint64_t now)
{
    uint64_t milliseconds = (now - schedule->allowance_ticks) / ear_run.ticks_per_ms;
    uint64_t earned = ear_clamp(milliseconds * YOUNG_ALLOWANCE_PER_MS, 0, schedule->young_samples);
    schedule->allowance_ticks += milliseconds * ear_run.ticks_per_ms;
    schedule->young_samples =
        ear_clamp(schedule->young_samples - earned + samples, 0, YOUNG_ALLOWANCE + samples);
}

/* After a stall the stratum is given up. When that happens does not depend on its draw. */
static void keep_pace(struct probe_schedule *schedule, struct probe_slot *slot)
{
    uint64_t now = ear_ticks();
    bool has_stalled = now - schedule->granted_ticks > STALL_MS * ear_run.ticks_per_ms;
    schedule->granted_ticks = now;
    if (slot->take == 0) {
        uint64_t samples = slot->accesses ? slot->probes : slot->cell_size;
        charge_young(schedule, slot->is_young ? slot->probes : 0, now);
        steer(schedule, slot->is_young ? 0 : samples, now);
    } else if (has_stalled) {
        steer(schedule, 0, now);
        probe_give_up_stratum(slot);
    }
}

struct ear_grant probe_schedule_grant(struct probe_schedule *schedule, unsigned index,
                                      int64_t units)
{
    struct probe_slot *slot = &schedule->slots[index];
    if (!schedule->period && (slot->take == 0 || slot->skip > 0))
        keep_pace(schedule, slot);
    if (slot->take == 0)
        draw_stratum(schedule, slot);

    if (slot->skip > 0) {
        slot->burst++;
        return spend(slot, &slot->skip, HEARTBEAT_UNITS, 0);
    }
    return slot->lead > 0 ? spend(slot, &slot->lead, units, probe_token(0, index))
                          : spend(slot, &slot->take, units, probe_token(slot->cells, index));
}
