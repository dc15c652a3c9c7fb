/* SPDX-License-Identifier: MIT */
#include "runtime/regions.h"

#include "runtime/definitions.h"
#include "runtime/memory.h"
#include "runtime/run.h"
#include "runtime/thread.h"

/* Reading the clock would slow a brief region, so only one entry in this many is timed. */
#define BRIEF_TIMING_WEIGHT 17
#define BRIEF_REGIONS_PER_MS 50

struct chosen_site {
    struct ear_entry entry;
    struct ear_selection clauses;
};

static struct ear_region_rules rules;
static const struct ear_region *whole_process;
static _Atomic uint32_t region_count, site_count;

static int32_t first_set(int32_t variable, int32_t clause, int32_t inherited)
{
    return variable != EAR_UNSET ? variable : clause != EAR_UNSET ? clause : inherited;
}

static struct ear_region *new_region(const struct ear_region *parent, struct ear_selection clauses,
                                     const char *name, const char *file, uint32_t line)
{
    struct ear_region *region = ear_allocate(sizeof *region);
    if (!region)
        return NULL;
    struct ear_selection set = ear_settings.selection;
    struct ear_selection outer =
        parent ? parent->selection : (struct ear_selection){EAR_EVENT_DATA, 0, 0};
    region->selection =
        (struct ear_selection){first_set(set.event, clauses.event, outer.event),
                               first_set(set.min_latency, clauses.min_latency, outer.min_latency),
                               first_set(set.period, clauses.period, outer.period)};
    region->parent = parent;
    region->id = atomic_fetch_add(&region_count, 1) + 1;
    EAR_DEFINE(EAR_TABLE_REGIONS, EAR_NUMBER(ID, region->id),
               EAR_NUMBER(PARENT, parent ? parent->id : 0), EAR_TEXT(NAME, name),
               EAR_TEXT(FILE, file), EAR_NUMBER(LINE, line),
               EAR_TEXT(TEXT, ear_event_names[region->selection.event]),
               EAR_NUMBER(MIN_LATENCY, region->selection.min_latency),
               EAR_NUMBER(PERIOD, region->selection.period));
    return region;
}

void ear_set_region_rules(struct ear_region_rules new_rules)
{
    if (new_rules.takes_all && !whole_process)
        whole_process = new_region(NULL, ear_settings.selection, "all", "", 0);
    rules = new_rules;
}

void ear_choose_region_site(struct ear_region_site *site, struct ear_selection clauses)
{
    struct chosen_site *chosen = ear_allocate(sizeof *chosen);
    if (!chosen)
        return;
    site->place.id = atomic_fetch_add(&site_count, 1) + 1;
    *chosen = (struct chosen_site){{NULL, {&site_count, site->place.id, 0}}, clauses};
    ear_table_add(&chosen->entry);
}

bool ear_any_region_entered(void)
{
    return atomic_load(&region_count) > 0;
}

/* A region that recursion enters again is the same region, or paths would grow without end. */
static struct ear_region *region_inside(const struct ear_region *parent,
                                        const struct ear_region_site *site)
{
    for (const struct ear_region *outer = parent; outer; outer = outer->parent)
        if (outer->entry.key.first == site->place.id)
            return (struct ear_region *)outer;

    struct ear_key key = {parent, site->place.id, 0};
    struct ear_region *region = (struct ear_region *)ear_table_find(key);
    if (region)
        return region;
    const struct chosen_site *chosen = (const struct chosen_site *)ear_table_find(
        (struct ear_key){&site_count, site->place.id, 0});
    region = new_region(parent, chosen->clauses, ear_text_of(site, site->place.name),
                        ear_text_of(site, site->place.file), site->place.line);
    if (region) {
        region->entry.key = key;
        ear_table_add(&region->entry);
    }
    return region;
}

static void move_to(struct ear_thread *thread, const struct ear_region *region)
{
    if (region == thread->regions.current)
        return;
    ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
    thread->regions.current = region;
    ear_run.engine->select(thread, region ? &region->selection : NULL);
}

static void start_timing(struct ear_thread_regions *regions, struct ear_region *region)
{
    bool is_brief = atomic_load_explicit(&region->is_brief, memory_order_relaxed);
    if (is_brief && ++regions->entries % BRIEF_TIMING_WEIGHT != 0)
        return;
    regions->timed = region;
    regions->timing_weight = is_brief ? BRIEF_TIMING_WEIGHT : 1;
    atomic_store_explicit(&regions->entered_ticks, ear_ticks(), memory_order_relaxed);
}

static void stop_timing(struct ear_thread_regions *regions)
{
    uint64_t ticks = ear_ticks() - atomic_exchange(&regions->entered_ticks, 0);
    bool is_brief = ticks < ear_run.ticks_per_ms / BRIEF_REGIONS_PER_MS;
    atomic_fetch_add(&regions->covered_ticks, ticks * regions->timing_weight);
    if (regions->timed && regions->timed->is_brief != is_brief)
        regions->timed->is_brief = is_brief;
    regions->timed = NULL;
}

uint64_t ear_covered_ticks(struct ear_thread_regions *regions)
{
    uint64_t entered = atomic_load(&regions->entered_ticks);
    return atomic_load(&regions->covered_ticks) + (entered ? ear_ticks() - entered : 0);
}

void ear_regions_start_thread(struct ear_thread *thread)
{
    struct ear_thread_regions *regions = &thread->regions;
    if (regions->depth > 0)
        return;
    ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
    regions->current = rules.takes_all ? whole_process : NULL;
    if (!regions->current)
        regions->entered_ticks = 0;
    else if (!regions->entered_ticks)
        regions->entered_ticks = thread->start_ticks;
    ear_meter_life(thread, regions->current);
    ear_run.engine->select(thread, regions->current ? &regions->current->selection : NULL);
}

int64_t ear_begin_region(struct ear_thread *thread, const struct ear_region_site *site)
{
    struct ear_thread_regions *regions = &thread->regions;
    bool is_chosen =
        site->place.id && (site->is_parallel ? rules.takes_parallel : rules.takes_marked);
    if (!is_chosen || regions->depth == EAR_MAX_REGION_DEPTH)
        return 0;
    struct ear_region *region = region_inside(regions->current, site);
    bool is_reentry = region && region->parent != regions->current;
    if (is_reentry)
        ear_count_reentry(thread, region);
    if (!region || region == regions->current)
        return 0;

    if (!regions->current)
        start_timing(regions, region);
    regions->stack[regions->depth].outer = regions->current;
    regions->stack[regions->depth++].ticket = ++regions->last_ticket;
    move_to(thread, region);
    thread->meters.open[regions->depth - 1] =
        is_reentry ? NULL : ear_count_entry(thread, &thread->meters, region, false);
    return regions->last_ticket;
}

void ear_end_region(struct ear_thread *thread, int64_t ticket)
{
    struct ear_thread_regions *regions = &thread->regions;
    uint32_t depth = regions->depth;
    while (depth > 0 && regions->stack[depth - 1].ticket != ticket)
        depth--;
    if (depth == 0)
        return;
    for (; regions->depth >= depth; regions->depth--)
        if (thread->meters.open[regions->depth - 1])
            ear_stop_measuring(thread, thread->meters.open[regions->depth - 1]);
    move_to(thread, regions->stack[depth - 1].outer);
    if (!regions->current && regions->timed)
        stop_timing(regions);
}

void ear_open_region(struct ear_thread *thread, const struct ear_region_site *site)
{
    struct ear_thread_regions *regions = &thread->regions;
    if (regions->open_count++ < EAR_MAX_REGION_DEPTH)
        regions->open_tickets[regions->open_count - 1] = ear_begin_region(thread, site);
}

void ear_close_region(struct ear_thread *thread)
{
    struct ear_thread_regions *regions = &thread->regions;
    if (regions->open_count > 0 && --regions->open_count < EAR_MAX_REGION_DEPTH)
        ear_end_region(thread, regions->open_tickets[regions->open_count]);
}

void ear_pass_setjmp(struct ear_thread *thread, bool has_jumped, int64_t *mark)
{
    struct ear_thread_regions *regions = &thread->regions;
    if (!has_jumped)
        *mark = regions->last_ticket;
    while (regions->depth > 0 && regions->stack[regions->depth - 1].ticket > *mark)
        ear_end_region(thread, regions->stack[regions->depth - 1].ticket);
}

void ear_inherit_region(struct ear_thread *thread, const struct ear_region *region)
{
    thread->regions.depth = 0;
    move_to(thread, region);
    ear_meter_team(thread, region);
}
