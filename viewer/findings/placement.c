/* SPDX-License-Identifier: GPL-3.0-or-later */
/* first-touch: a page lies on the NUMA node of the thread that first touched it, so an array that
   one thread fills is remote for the threads on other nodes. */
#include <inttypes.h>
#include <string.h>

#include "viewer/findings/detector.h"
#include "viewer/findings/partition.h"
#include "viewer/query/scan.h"
#include "viewer/query/sharing.h"

/* Of an array, the share that one thread must have touched, or that must lie on one node. */
#define MOSTLY 0.75
#define REMOTE_SHARE 0.25
/* How much longer remote memory takes, as a share of the whole. */
#define REMOTE_PENALTY 0.4

/* How an object was first touched. */
struct origin {
    bool is_serial;
    const char *location; /* NULL: outside what was recorded */
};

/* A container's constructor is named by the declaration that runs it. */
static const char *toucher(const struct place *place)
{
    bool is_library = place->site->file && strstr(place->site->file, "/include/c++/");
    return is_library && place->object->origin ? place->object->origin : place->site->line;
}

/* By the exact engine's table, or by the probe's glimpses of serial code. */
static struct origin listed_origin(const first_touch_list *touches, const struct object *object,
                                   double footprint)
{
    double all = 0, most = 0;
    struct origin origin = {0};
    const struct first_touch *largest = NULL;
    for (size_t index = 0; index < touches->count; index++) {
        const struct first_touch *touch = &touches->items[index];
        if (touch->place.object->identity != object->identity)
            continue;
        largest = largest ? largest : touch;
        all += (double)touch->bytes;
        most += touch->place.thread == largest->place.thread ? (double)touch->bytes : 0;
    }
    origin.is_serial = largest && most >= MOSTLY * MAX(all, footprint / 2);
    origin.location = origin.is_serial ? toucher(&largest->place) : NULL;
    return origin;
}

static const struct visit *earliest_visit(struct streams object)
{
    const struct visit *earliest = NULL;
    FOR_EACH_IN (stream, object)
        for (size_t index = 0; index < stream->visit_count; index++)
            if (!earliest || stream->visits[index]->time < earliest->time)
                earliest = stream->visits[index];
    return earliest;
}

/* A loop that fills a large array is sure to be sampled. So if every team was recorded and none
   wrote the array, serial code did. One that a team reads first and then writes may be calloc's. */
static struct origin sampled_origin(const struct survey *survey, struct streams object,
                                    double footprint)
{
    const struct visit *earliest = earliest_visit(object);
    if (!earliest || survey->scale > 1 || survey->is_narrowed || survey->has_holes ||
        !trace_is(survey->trace, "event", "data") || !survey->has_bursts)
        return (struct origin){0};
    const struct stream *first = &survey->streams.items[earliest->stream];
    if (earliest->is_store)
        return (struct origin){first->parts.count == 1 && first->pattern.reach >= footprint / 2,
                               toucher(&first->place)};
    uint64_t memory = first->place.object->memory;
    bool is_serial = (memory == EAR_MEMORY_HEAP || memory == EAR_MEMORY_GLOBAL) &&
                     (trace_is(survey->trace, "regions", "parallel") ||
                      trace_is(survey->trace, "regions", "all"));
    FOR_EACH_IN (stream, object)
        is_serial &= stream->totals.stores <= 0;
    return (struct origin){is_serial, NULL};
}

/* Where the sampled pages lie, against the cores that used them. */
struct spread {
    double remote, on_home; /* shares of the accesses */
    uint64_t home;
    bool is_known;
};

static struct spread spread_of(const struct survey *survey, const struct stream *stream)
{
    struct spread spread = {0};
    number_list nodes = {0};
    double all = 0;
    uint64_t core = NOT_KNOWN, own = NOT_KNOWN;
    for (size_t index = 0; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        if (visit->core != core)
            own = group_of_core(survey->trace, "node_cores", core = visit->core);
        if (visit->node == UNKNOWN_NODE || own == NOT_KNOWN)
            continue;
        all += visit->weight;
        spread.remote += visit->node != own ? visit->weight : 0;
        LIST_ADD(nodes, visit->node);
    }
    numbers_sort(&nodes);
    spread.home = numbers_quantile(&nodes, 0.5);
    for (size_t index = 0; index < nodes.count; index++)
        spread.on_home += nodes.items[index] == spread.home ? 1 / (double)nodes.count : 0;
    spread.remote /= MAX(all, 1);
    spread.is_known = nodes.count > stream->visit_count / 2;
    free(nodes.items);
    return spread;
}

static char *describe_origin(const struct stream *stream, struct origin origin)
{
    if (origin.location)
        return xasprintf("`%s` is first touched by one thread at %s", data_name(stream),
                         origin.location);
    return xasprintf(origin.is_serial ? "`%s` is first touched by one thread, outside any team"
                                      : "The pages of `%s` are not spread over the nodes",
                     data_name(stream));
}

static void describe(struct finding *finding, const struct stream *stream, struct origin origin,
                     struct spread spread)
{
    char *start = describe_origin(stream, origin);
    char *effect = finding->is_remark
                       ? xstrdup("On a machine with several NUMA nodes it would all lie on one.")
                       : xasprintf("%.0f%% of the sampled pages lie on node %" PRIu64
                                   ", and %.0f%% of the accesses are remote.",
                                   100 * spread.on_home, spread.home, 100 * spread.remote);
    finding->view = SHOW_ADDRESSES;
    finding->location = origin.location ? origin.location : finding->location;
    finding->title = xasprintf("Serial first touch of %s", data_name(stream));
    finding->evidence = xasprintf("%s, but %lu threads each work on a part of it at %s. %s", start,
                                  stream->parts.count, location_of(stream), effect);
    finding->advice = xasprintf(
        "fill `%s` in a parallel loop that is divided as the one at %s is, and set "
        "OMP_PROC_BIND=true.",
        data_name(stream),
        stream->loops.shared.location ? stream->loops.shared.location : location_of(stream));
    finding->figures.footprint = real_value(VALUE_TRAFFIC, stream->pattern.footprint);
    if (!finding->is_remark)
        finding->figures.remote_share = real_value(VALUE_PERCENT, 100 * spread.remote);
    free(effect);
    free(start);
}

static double memory_cost(const struct survey *survey, const struct stream *stream)
{
    double bytes =
        stream->totals.accesses *
        (survey->has_bursts ? MIN(MAX(stream->pattern.size, (double)stream->pattern.stride), LINE)
                            : 0);
    return MAX(bytes * memory_byte_time(stream->phase->cores), stream_wait(survey, stream));
}

/* The busiest stream in which each thread has its own part of an array too large to stay cached. */
static struct stream *divided_use(const struct survey *survey, struct streams object)
{
    struct stream *use = NULL;
    FOR_EACH_IN (stream, object)
        if (stream->pattern.footprint >= cache_size(&survey->machine, TIER_L3) / 2 &&
            is_material(survey, stream->phase) &&
            (!use || stream->totals.accesses > use->totals.accesses) &&
            is_partitioned(survey, stream))
            use = stream;
    return use;
}

static void examine(struct findings *findings, const struct survey *survey, struct streams object,
                    const first_touch_list *touches)
{
    struct stream *use = divided_use(survey, object);
    if (!use)
        return;
    struct origin origin = {0};
    if (trace_is_complete(survey->trace))
        origin = listed_origin(touches, use->place.object, use->pattern.footprint);
    if (!origin.is_serial && !survey->is_modelled)
        origin = sampled_origin(survey, object, use->pattern.footprint);
    struct spread spread = spread_of(survey, use);
    bool is_remote = spread.is_known && spread.remote >= REMOTE_SHARE && spread.on_home >= MOSTLY;
    /* Pages that are spread were interleaved or have migrated, whoever touched them. */
    if (!is_remote && (!origin.is_serial || (spread.is_known && spread.on_home < MOSTLY)))
        return;

    double cost = 0;
    FOR_EACH_IN (stream, object)
        cost += stream->phase == use->phase ? memory_cost(survey, stream) : 0;
    struct suspects suspects = {0};
    suspects_add(&suspects, survey, use,
                 MIN(cost, use->phase->work) * spread.remote * REMOTE_PENALTY);
    /* Arrays are filled together, and share the loss: none is passed over for its small part. */
    suspects.is_certain = true;
    struct finding *finding =
        suspects_report(&suspects, findings, survey, "first-touch", !is_remote);
    if (!finding)
        return;
    describe(finding, use, origin, spread);
    if (!origin.location)
        add_question(findings, xstrdup("EAR_ENGINE=exact names the line of each first touch."));
}

void detect_first_touch(struct findings *findings, struct survey *survey)
{
    static const struct query by_toucher = {.key_count = 3,
                                            .keys = {KEY_OBJECT, KEY_THREAD, KEY_LINE}};
    struct selection process = {0};
    selection_require_range(&process, EAR_COLUMN_PROCESS,
                            (struct range){survey->process, survey->process});
    first_touch_list touches = find_first_touches(&by_toucher, survey->trace, &process);
    FOR_EACH_OBJECT (object, survey)
        examine(findings, survey, object, &touches);
    free(touches.items);
    selection_free(&process);
}
