/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/db/results.h"

#include <math.h>

#include "viewer/db/export.h"
#include "viewer/query/query.h"
#include "viewer/support/text.h"

static const char *const time_names[FIGURE_ENERGY] = {"calls", RUNTIME_NAME, "self_time_s",
                                                      "thread_time_s"};

/* These only restate the time. */
static bool is_clock(const char *name)
{
    return text_equal(name, "task-clock") || text_equal(name, "cycles");
}

static void add_rows(struct run_results *run, struct trace *trace, struct profile_query query)
{
    struct profile profile = profile_find(trace, &(struct selection){0}, query);
    for (size_t index = 0; index < profile.rows.count; index++) {
        const struct profile_row *row = &profile.rows.items[index];
        const char *region = query.grouping == PROFILE_WHOLE ? "" : row->region->name;
        for (enum figure figure = 0; region && figure < profile.figure_count; figure++) {
            const char *name = figure < FIGURE_ENERGY ? time_names[figure] : profile.names[figure];
            double value =
                row->figures[figure] / (figure > FIGURE_CALLS && figure < FIGURE_ENERGY ? 1e9 : 1);
            if (isfinite(value))
                LIST_ADD(run->results, (struct stored_result){
                                           region, name, profile_evidence(&profile, row, figure),
                                           value, figure >= FIGURE_COUNTER && !is_clock(name)});
        }
    }
    profile_free(&profile);
}

void results_add_profile(struct run_results *run, struct trace *trace, const stretch_list *meter)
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

static bool lies_within(const struct catalog *catalog, const struct region *region,
                        const char *name)
{
    while (*name && region && region->name != name)
        region = caller_of(catalog, region);
    return region != NULL;
}

static void add_region(struct run_results *run, const struct result *result, const char *region)
{
    static const enum column measures[] = {
        MEASURE_ACCESSES,  MEASURE_STORES,     MEASURE_TRAFFIC,    MEASURE_L1_MISSES,
        MEASURE_L2_MISSES, MEASURE_LLC_MISSES, MEASURE_TLB_MISSES, MEASURE_PAGE_WALKS};
    for (size_t kind = 0; kind < ARRAY_SIZE(measures); kind++) {
        enum column measure = measures[kind];
        /* Counted traffic is just the L1 misses again. */
        if (!result_knows(result, measure) || (measure == MEASURE_TRAFFIC && result->counted))
            continue;
        double sum = 0;
        for (const struct row *row = result->rows.items;
             row < result->rows.items + result->rows.count; row++)
            if (lies_within(&result->trace->catalog, row->place.region, region))
                sum += value_number(result_value(result, row, measure));
        LIST_ADD(run->results,
                 (struct stored_result){region, column_definitions[measure].name,
                                        result_evidence(result, measure), round(sum), true});
    }
}

void results_add_accesses(struct run_results *run, struct trace *trace)
{
    struct result result =
        query_run(&(struct query){.key_count = 1, .keys = {KEY_REGION}, .keep_ids = true}, trace,
                  &(struct selection){0});
    add_region(run, &result, "");
    const struct registry *regions = &trace->catalog.regions;
    for (size_t index = 0; index < regions->entries.count; index++) {
        const struct region *region = regions->entries.items[index];
        if (region->name)
            add_region(run, &result, region->name);
    }
    result_free(&result);
}
