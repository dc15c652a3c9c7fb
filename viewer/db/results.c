/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/db/results.h"

#include <math.h>

#include "viewer/db/export.h"
#include "viewer/query/query.h"
#include "viewer/support/numbering.h"
#include "viewer/support/text.h"

static const char *const time_names[FIGURE_ENERGY] = {"calls", RUNTIME_NAME, "self_time_s",
                                                      "thread_time_s"};

/* These only restate the time. */
static bool is_clock(const char *name)
{
    return text_equal(name, "task-clock") || text_equal(name, "cycles");
}

static uint64_t metered_figures(const stretch_list *meter)
{
    uint64_t figures = 0;
    for (size_t index = 0; index < meter->count; index++)
        figures |= (uint64_t)1 << meter->items[index].figure |
                   (uint64_t)1 << (meter->items[index].figure - FIGURE_POWER + FIGURE_ENERGY);
    return figures;
}

static void add_rows(struct run_results *run, struct trace *trace, struct profile_query query)
{
    struct profile profile = profile_find(trace, &(struct selection){0}, query);
    uint64_t metered = metered_figures(query.meter);
    for (size_t index = 0; index < profile.rows.count; index++) {
        const struct profile_row *row = &profile.rows.items[index];
        const char *region = query.grouping == PROFILE_WHOLE ? "" : row->region->name;
        for (enum figure figure = 0; region && figure < profile.figure_count; figure++) {
            const char *name = figure < FIGURE_ENERGY ? time_names[figure] : profile.names[figure];
            double value =
                row->figures[figure] / (figure > FIGURE_CALLS && figure < FIGURE_ENERGY ? 1e9 : 1);
            if (isfinite(value))
                LIST_ADD(run->results,
                         (struct stored_result){
                             region, name, profile_evidence(&profile, row, figure), value,
                             figure >= FIGURE_COUNTER && !is_clock(name), metered >> figure & 1});
        }
    }
    profile_free(&profile);
}

static void add_profile(struct run_results *run, struct trace *trace, const stretch_list *meter)
{
    add_rows(run, trace, (struct profile_query){.grouping = PROFILE_WHOLE, .meter = meter});
    add_rows(run, trace, (struct profile_query){.grouping = PROFILE_NAMES, .meter = meter});
    struct profile graph = profile_find(trace, &(struct selection){0},
                                        (struct profile_query){.grouping = PROFILE_PATHS});
    for (size_t index = 0; index < graph.rows.count; index++) {
        const struct profile_row *row = &graph.rows.items[index];
        const struct region *caller = caller_of(&trace->catalog, row->region);
        if (row->region->name && isfinite(row->figures[FIGURE_CALLS] + row->figures[FIGURE_TIME]))
            LIST_ADD(run->calls, (struct stored_call){caller && caller->name ? caller->name : "",
                                                      row->region->name, row->figures[FIGURE_CALLS],
                                                      row->figures[FIGURE_TIME] / 1e9});
    }
    profile_free(&graph);
}

static const enum column measures[] = {MEASURE_ACCESSES,   MEASURE_STORES,    MEASURE_TRAFFIC,
                                       MEASURE_L1_MISSES,  MEASURE_L2_MISSES, MEASURE_LLC_MISSES,
                                       MEASURE_TLB_MISSES, MEASURE_PAGE_WALKS};

/* Of all the regions of one name, with those nested in them. */
struct total {
    const char *name;
    const struct row *last_row;
    double sums[ARRAY_SIZE(measures)];
};

struct named_totals {
    struct numbering numbers;
    LIST(struct total) list;
};

/* Names are interned. */
static struct total *total_named(struct named_totals *totals, const char *name)
{
    size_t number = number_of(&totals->numbers, key_with(0, (uintptr_t)name));
    if (number == totals->list.count)
        LIST_ADD(totals->list, (struct total){.name = name});
    return &totals->list.items[number];
}

/* A name can recur along a path, and takes a row once. */
static void add_to_total(struct total *total, const struct result *result, const struct row *row)
{
    for (size_t kind = 0; kind < ARRAY_SIZE(measures) && total->last_row != row; kind++)
        if (result_knows(result, measures[kind]))
            total->sums[kind] += value_number(result_value(result, row, measures[kind]));
    total->last_row = row;
}

static void add_accesses(struct run_results *run, struct trace *trace, bool replaces)
{
    struct result result =
        query_run(&(struct query){.key_count = 1, .keys = {KEY_REGION}, .keep_ids = true}, trace,
                  &(struct selection){0});
    struct named_totals totals = {0};
    total_named(&totals, "");
    const struct registry *regions = &trace->catalog.regions;
    for (size_t index = 0; index < regions->entries.count; index++)
        total_named(&totals, ((const struct region *)regions->entries.items[index])->name);
    for (const struct row *row = result.rows.items; row < result.rows.items + result.rows.count;
         row++) {
        if (row->place.region)
            add_to_total(&totals.list.items[0], &result, row);
        for (const struct region *region = row->place.region; region;
             region = caller_of(&trace->catalog, region))
            add_to_total(total_named(&totals, region->name), &result, row);
    }
    for (size_t kind = 0; kind < ARRAY_SIZE(measures); kind++) {
        enum column measure = measures[kind];
        /* Counted traffic is just the L1 misses again. */
        if (!result_knows(&result, measure) || (measure == MEASURE_TRAFFIC && result.counted))
            continue;
        for (size_t index = 0; index < totals.list.count; index++)
            if (totals.list.items[index].name)
                LIST_ADD(run->results,
                         (struct stored_result){
                             totals.list.items[index].name, column_definitions[measure].name,
                             result_evidence(&result, measure),
                             round(totals.list.items[index].sums[kind]), true, replaces});
    }
    numbering_free(&totals.numbers);
    free(totals.list.items);
    result_free(&result);
}

/* The trace's texts are few, and each is in many results. */
static void keep_text(struct run_results *run, struct numbering *kept, const char **text)
{
    if (!*text)
        return;
    size_t number = number_of(kept, key_with(0, (uintptr_t)*text));
    if (number == run->texts.count)
        LIST_ADD(run->texts, xstrdup(*text));
    *text = run->texts.items[number];
}

static void keep_texts(struct run_results *run)
{
    struct numbering kept = {0};
    const char **settings[] = {&run->program, &run->host, &run->engine, &run->version};
    for (size_t index = 0; index < ARRAY_SIZE(settings); index++)
        keep_text(run, &kept, settings[index]);
    for (size_t index = 0; index < run->results.count; index++) {
        keep_text(run, &kept, &run->results.items[index].region);
        keep_text(run, &kept, &run->results.items[index].name);
    }
    for (size_t index = 0; index < run->calls.count; index++) {
        keep_text(run, &kept, &run->calls.items[index].caller);
        keep_text(run, &kept, &run->calls.items[index].callee);
    }
    numbering_free(&kept);
}

struct run_results results_find(struct trace *trace, struct trace *counts,
                                const stretch_list *meter)
{
    const struct catalog *catalog = &trace->catalog;
    uint64_t processes = MAX(catalog->processes.entries.count, 1);
    struct run_results run = {.program = catalog_setting(catalog, "program"),
                              .host = catalog_setting(catalog, "host"),
                              .engine = catalog_setting(catalog, "engine"),
                              .version = catalog_setting(catalog, "version"),
                              .start_time = catalog_number(catalog, "start_time"),
                              .threads = catalog->thread_count / processes,
                              .processes = processes};
    uint8_t id[TRACE_ID_SIZE];
    trace_id(trace, id);
    for (size_t byte = 0; byte < sizeof id; byte++)
        snprintf(run.uid + 2 * byte, 3, "%02x", id[byte]);
    add_profile(&run, trace, meter);
    if (run.results.count > 0)
        add_accesses(&run, counts ? counts : trace, counts != NULL);
    run.is_complete = trace_is_complete(trace);
    keep_texts(&run);
    return run;
}

void results_free(struct run_results *run)
{
    free(run->results.items);
    free(run->calls.items);
    text_list_free(&run->texts);
}
