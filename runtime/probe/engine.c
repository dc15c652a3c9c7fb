/* SPDX-License-Identifier: MIT */
/* The probe engine: in short bursts, each access is preceded by a timed read of its address. */
#include "runtime/definitions.h"
#include "runtime/message.h"
#include "runtime/probe/glimpse.h"
#include "runtime/probe/resolution.h"
#include "runtime/probe/schedule.h"
#include "runtime/probe/timer.h"
#include "runtime/run.h"
#include "runtime/thread.h"

#define GRANTS_BEFORE_PAUSE 32
#define RECENT_LINE_BITS 8
/* No thread moves to another core in this part of a millisecond. */
#define SAME_CORE_PARTS 1024
/* A bulk access gives this many samples, and more if it is long enough to pay for them. */
#define BULK_SAMPLES 4
#define BULK_LINES_PER_SAMPLE 4096

struct probe_thread {
    const struct ear_selection *selection;
    uint32_t grants_outside;
    bool is_paused;
    int64_t paused_countdown[EAR_SLOTS];
    struct probe_schedule schedule;
    struct probe_timer timer;
    struct probe_glimpses glimpses;
    uint64_t recorded_burst, core_ticks;
    uint16_t core;
    struct recent_line {
        uint64_t line, burst;
    } recent_lines[1u << RECENT_LINE_BITS];
};

static uint32_t timer_step; /* 0: it is too coarse to time a load */

static struct probe_thread *probe_of(struct ear_thread *thread)
{
    return (struct probe_thread *)thread->engine_data;
}

static bool start(void)
{
    unsigned coarse_step = probe_coarse_step_ns();
    if (coarse_step) {
        ear_say("this machine's timer moves in steps of %u ns, too coarse to time a load, so "
                "latency is left empty; accesses are still counted, and EAR_ENGINE=exact models "
                "their misses",
                coarse_step);
        ear_probe_engine.latency_unit = NULL;
        ear_probe_engine.columns &= ~EAR_COLUMN_BIT(EAR_COLUMN_LATENCY);
        return true;
    }
    timer_step = probe_timer_start();
    ear_define_info_number("timer_step", timer_step);
    return true;
}

static void check_selection(struct ear_selection *selection, const char *source)
{
    if (selection->min_latency > 0 && !timer_step) {
        ear_say("%s%d is ignored, since no load is timed", source, selection->min_latency);
        selection->min_latency = 0;
    }
    if (selection->min_latency <= 0 || (uint32_t)selection->min_latency >= timer_step)
        return;
    ear_say(
        "%s%d is finer than this machine's timer, so using %u; the choices are 0, or %u to 4096",
        source, selection->min_latency, timer_step, timer_step);
    selection->min_latency = (int32_t)timer_step;
}

static void select_accesses(struct ear_thread *thread, const struct ear_selection *selection)
{
    struct probe_thread *probe = probe_of(thread);
    struct ear_state *state = ear_state();
    probe->selection = selection;
    probe->grants_outside = 0;
    state->wants_every_unit = selection && selection->period == 1;
    if (!selection)
        return;

    bool restarts = selection->period != probe->schedule.period || !probe->schedule.spacing;
    if (restarts)
        probe_schedule_restart(&probe->schedule, selection->period);
    for (unsigned slot = 0; (restarts || probe->is_paused) && slot < EAR_SLOTS; slot++)
        state->countdown[slot] = restarts ? 0 : probe->paused_countdown[slot];
    if (probe->is_paused)
        state->unit = 0;
    probe->is_paused = false;
}

static void save_countdowns(struct probe_thread *probe)
{
    for (unsigned slot = 0; slot < EAR_SLOTS; slot++)
        probe->paused_countdown[slot] = ear_state()->countdown[slot];
    probe->is_paused = true;
}

/* The slot that asks has just reached what it drew, so it draws again. */
static void pause_schedule(struct probe_thread *probe, unsigned asking)
{
    save_countdowns(probe);
    probe->paused_countdown[asking] = 0;
    probe_give_up_stratum(&probe->schedule.slots[asking]);
    for (unsigned slot = 0; slot < EAR_SLOTS; slot++)
        ear_state()->countdown[slot] = probe_glimpse_interval(&probe->glimpses, slot);
    probe->glimpses.watching = 1u << asking;
}

/* The thread's successor goes on with its schedule, or every new team would be sampled densely. */
static void catch_up(struct ear_thread *thread, enum ear_catch_up reason)
{
    if (reason == EAR_BEFORE_THREAD_END && !probe_of(thread)->is_paused)
        save_countdowns(probe_of(thread));
}

/* Between regions the schedule runs on, recording nothing, so that a brief region costs little to
   enter. In a longer gap it pauses. */
static struct ear_grant grant(struct ear_thread *thread, unsigned slot, int64_t units)
{
    struct probe_thread *probe = probe_of(thread);
    if (!probe->selection && !probe->is_paused &&
        (!probe->schedule.spacing || ++probe->grants_outside > GRANTS_BEFORE_PAUSE))
        pause_schedule(probe, slot);
    return probe->is_paused ? probe_glimpse_grant(&probe->glimpses, slot)
                            : probe_schedule_grant(&probe->schedule, slot, units);
}

static uint8_t count_new_lines(struct probe_thread *probe, uint64_t burst, uintptr_t address,
                               uint64_t size)
{
    uint8_t count = 0;
    for (uint64_t line = address / EAR_LINE_SIZE; line <= (address + size - 1) / EAR_LINE_SIZE;
         line++) {
        struct recent_line *recent =
            &probe->recent_lines[line * 0x9e3779b97f4a7c15u >> (64 - RECENT_LINE_BITS)];
        count = (uint8_t)(count + (recent->line != line || recent->burst != burst));
        *recent = (struct recent_line){line, burst};
    }
    return count;
}

/* What is known of an access before it is read. */
struct pending {
    struct ear_access access;
    struct probe_slot *slot;
    uint64_t weight, burst;
    bool may_read;
};

static void probe_one(struct ear_thread *thread, const struct pending *pending)
{
    struct probe_thread *probe = probe_of(thread);
    const struct ear_access *access = &pending->access;
    bool is_store = access->site->flags & EAR_SITE_STORE;
    uint8_t new_lines = count_new_lines(probe, pending->burst, access->address, access->size);
    /* A lead-in parts two bursts, even with nothing skipped between them. */
    if (!pending->weight && pending->burst == probe->recorded_burst)
        probe->recorded_burst = 0;
    if (!pending->weight || !ear_event_takes(probe->selection->event, is_store))
        return;
    uint64_t factor = probe_thin(&probe->schedule, pending->slot, access->site);
    if (factor == 0)
        return;

    struct probe read = probe_read(
        &probe->timer, pending->may_read && timer_step ? (const void *)access->address : NULL);
    int32_t threshold = probe->selection->min_latency;
    if (threshold > 0 && read.latency < threshold)
        return;
    if (read.time - probe->core_ticks > ear_run.ticks_per_ms / SAME_CORE_PARTS)
        probe->core = ear_core();
    probe->core_ticks = read.time;
    struct ear_sample sample = {
        .time = read.time,
        .address = access->address,
        .weight = pending->weight * factor,
        .latency = read.latency,
        .core = probe->core,
        .size = (uint16_t)access->size,
        .flags =
            (uint8_t)((is_store ? EAR_SAMPLE_STORE : 0) | (read.is_timed ? 0 : EAR_SAMPLE_UNTIMED) |
                      (pending->burst != probe->recorded_burst ? EAR_SAMPLE_BURST_START : 0)),
        .new_lines = new_lines};
    probe->recorded_burst = pending->burst;
    ear_queue_sample(thread, access, &sample);
}

/* One access a cache line. The lines are cut into equal parts, and one of each is drawn. Reading
   far ahead of the copy would show it slower than it is, and could split a huge page. */
static void probe_bulk(struct ear_thread *thread, struct pending pending)
{
    struct probe_schedule *schedule = &probe_of(thread)->schedule;
    uintptr_t start = pending.access.address, end = start + pending.access.size;
    uint64_t first = start / EAR_LINE_SIZE, lines = (end - 1) / EAR_LINE_SIZE - first + 1;
    uint64_t parts = schedule->period ? lines : BULK_SAMPLES + lines / BULK_LINES_PER_SAMPLE;
    uint64_t part = (lines + parts - 1) / parts, weight = pending.weight;
    pending.may_read &= lines <= BULK_SAMPLES;

    for (uint64_t done = 0; done < lines && (weight || part == 1); done += part) {
        uint64_t count = part < lines - done ? part : lines - done;
        uintptr_t line = (first + done + probe_random(schedule, count)) * EAR_LINE_SIZE;
        pending.access.address = line > start ? line : start;
        pending.access.size =
            (line + EAR_LINE_SIZE < end ? line + EAR_LINE_SIZE : end) - pending.access.address;
        pending.weight = weight * count;
        probe_one(thread, &pending);
    }
}

static void probe_access(struct ear_thread *thread, uint32_t token, const struct ear_access *access)
{
    unsigned index = probe_token_slot(token);
    if (!thread->regions.current) {
        if (probe_of(thread)->is_paused)
            probe_glimpse(thread, &probe_of(thread)->glimpses, index, access);
        return;
    }
    struct probe_slot *slot = &probe_of(thread)->schedule.slots[index];
    struct pending pending = {*access, slot, token ? probe_token_weight(token) : 1,
                              ((uint64_t)slot->burst + 1) * EAR_SLOTS + index,
                              !(access->site->flags & EAR_SITE_NO_PROBE)};
    if (access->site->flags & EAR_SITE_BULK)
        probe_bulk(thread, pending);
    else
        probe_one(thread, &pending);
}

static int64_t weigh_unseen(struct ear_thread *thread, uint32_t token, uint64_t ticks)
{
    return ((int64_t)ticks - probe_timer_cost(&probe_of(thread)->timer)) *
           (int64_t)probe_token_weight(token);
}

struct ear_engine ear_probe_engine = {
    .name = "probe",
    .latency_unit = "ticks",
    .events = 1u << EAR_EVENT_DATA | 1u << EAR_EVENT_LOADS | 1u << EAR_EVENT_STORES,
    .columns = EAR_COLUMN_BIT(EAR_COLUMN_LATENCY) | EAR_COLUMN_BIT(EAR_COLUMN_NEW_LINES),
    .thread_size = sizeof(struct probe_thread),
    .is_inherited = true,
    .start = start,
    .check_selection = check_selection,
    .select = select_accesses,
    .grant = grant,
    .access = probe_access,
    .catch_up = catch_up,
    .weigh_unseen = weigh_unseen,
};
