/* SPDX-License-Identifier: GPL-3.0-or-later */
/* bandwidth: a region streams more data than the last-level cache holds, about as fast as memory
   delivers it. Prefetching hides the latency, so this goes by traffic alone. */
#include <math.h>

#include "viewer/findings/detector.h"

/* Of a region's time, the share that its traffic must account for. */
#define BOUND_SHARE 0.5
#define BEYOND_CACHE 1.25
#define WIDEST_STRIDE (4 * LINE)

/* One object in one phase. */
struct flow {
    struct stream *leader;
    double footprint, traffic; /* bytes; the traffic is that to and from memory */
};

typedef LIST(struct visit *) visit_list;

static bool is_streaming(const struct stream *stream, const struct phase *phase)
{
    const struct pattern *pattern = &stream->pattern;
    return stream->phase == phase && !stream->has_finding &&
           (pattern->motion == MOTION_SEQUENTIAL ||
            (pattern->motion == MOTION_STRIDED && pattern->stride &&
             pattern->stride <= WIDEST_STRIDE));
}

static int in_survey_order(const void *left, const void *right)
{
    return COMPARE(*(const struct visit *const *)left, *(const struct visit *const *)right);
}

static double bytes_entering(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    if (!survey->has_bursts && pattern->size <= 1)
        return LINE;
    return MIN(MAX(pattern->size, (double)pattern->stride), LINE);
}

/* From one burst of a thread to its next. */
struct leg {
    double bytes; /* that entered L1 */
    double pace;  /* how far the address moved, either way, for each of them */
};

static int by_pace(const void *left, const void *right)
{
    return COMPARE(((const struct leg *)left)->pace, ((const struct leg *)right)->pace);
}

/* Of the bytes that enter L1, the share that is new to all the caches. Code that works on a block
   at a time loads as much as a plain sweep does, but gets less far between two bursts. The median
   leaves out the jumps back to the start. */
static double fresh_share(const struct survey *survey, const visit_list *visits)
{
    LIST(struct leg) legs = {0};
    const struct visit *before = NULL;
    double all = 0, earlier = 0;
    for (size_t first = 0, end = 0; first < visits->count; first = end) {
        const struct visit *start = visits->items[first];
        double bytes = 0;
        for (; end < visits->count && visits->items[end]->burst == start->burst; end++)
            bytes += visits->items[end]->weight *
                     bytes_entering(survey, &survey->streams.items[visits->items[end]->stream]);
        if (before && before->thread == start->thread) {
            double between = MAX((earlier + bytes) / 2, 1);
            LIST_ADD(legs,
                     (struct leg){between,
                                  (double)(int64_t)(start->address - before->address) / between});
            all += between;
        }
        before = start;
        earlier = bytes;
    }
    LIST_SORT(legs, by_pace);
    double pace = 0, passed = 0;
    for (size_t index = 0; index < legs.count && passed < all / 2; index++) {
        pace = legs.items[index].pace;
        passed += legs.items[index].bytes;
    }
    free(legs.items);
    return MIN(fabs(pace), 1);
}

static struct flow flow_of(const struct survey *survey, struct streams object,
                           const struct phase *phase)
{
    struct flow flow = {0};
    visit_list visits = {0};
    double entering = 0, stored = 0, missed = 0;
    FOR_EACH_IN (stream, object) {
        if (!is_streaming(stream, phase))
            continue;
        double each = bytes_entering(survey, stream);
        if (!flow.leader || stream->totals.accesses > flow.leader->totals.accesses)
            flow.leader = stream;
        entering += stream->totals.accesses * each;
        missed +=
            (lines_from(stream, TIER_MEMORY, true) + lines_from(stream, TIER_MEMORY, false)) * LINE;
        stored += stream->totals.stores * each;
        for (size_t index = 0; index < stream->visit_count; index++)
            LIST_ADD(visits, stream->visits[index]);
    }
    LIST_SORT(visits, in_survey_order);
    flow.footprint = footprint_of(visits.items, visits.count, survey->machine.geometry.page);
    double read = survey->is_modelled ? missed : entering * fresh_share(survey, &visits);
    flow.traffic = read + MIN(stored, read);
    free(visits.items);
    return flow;
}

static int heaviest_first(const void *left, const void *right)
{
    return COMPARE(((const struct flow *)right)->traffic, ((const struct flow *)left)->traffic);
}

static void describe(struct finding *finding, const struct survey *survey,
                     const struct phase *phase, struct flow total, const char *objects)
{
    finding->title = xasprintf("Memory bandwidth spent on %s", objects);
    finding->evidence = xasprintf(
        "The region streams through %s, and the last-level cache holds %s. It moves %s to and "
        "from memory (%s)",
        BYTES_TEXT(total.footprint), BYTES_TEXT(phase->last_level_size), BYTES_TEXT(total.traffic),
        survey->is_modelled ? "modelled" : "estimated");
    char *rate = survey->is_modelled ? xstrdup("")
                                     : xasprintf(", at %.1f GB/s for each running thread",
                                                 total.traffic / phase->work);
    finding->evidence = reconcat(finding->evidence, finding->evidence, rate, ".", NULL);
    finding->advice =
        xasprintf("make fewer passes over `%s`: fuse the loops that use it, or finish "
                  "a block of under %s before the next. Narrower types help too.",
                  data_name(total.leader), BYTES_TEXT(cache_size(&survey->machine, TIER_L2)));
    finding->figures.footprint = real_value(VALUE_TRAFFIC, total.footprint);
    finding->figures.traffic = real_value(VALUE_TRAFFIC, total.traffic);
    free(rate);
}

static void examine(struct findings *findings, const struct survey *survey,
                    const struct phase *phase)
{
    LIST(struct flow) flows = {0};
    struct flow total = {0};
    FOR_EACH_OBJECT (object, survey) {
        struct flow flow = flow_of(survey, object, phase);
        if (flow.footprint < cache_size(&survey->machine, TIER_L2) || flow.traffic <= 0)
            continue;
        LIST_ADD(flows, flow);
        total.footprint += flow.footprint;
        total.traffic += flow.traffic;
    }
    LIST_SORT(flows, heaviest_first);

    /* One pass is the least that a loop can make, so each byte must come in again. */
    double cost = total.traffic * memory_byte_time(phase->cores);
    if (flows.count > 0 && total.footprint > BEYOND_CACHE * phase->last_level_size &&
        cost >= BOUND_SHARE * phase->work && total.traffic > 2.5 * total.footprint) {
        struct suspects suspects = {0};
        stream_list leaders = {0};
        for (size_t index = 0; index < flows.count; index++) {
            LIST_ADD(leaders, flows.items[index].leader);
            suspects_add(&suspects, survey, flows.items[index].leader,
                         MIN(cost, phase->work) / 2 * flows.items[index].traffic / total.traffic);
        }
        total.leader = suspects.leader;
        struct finding *finding = suspects_report(&suspects, findings, survey, "bandwidth", false);
        char *objects = list_data(&leaders);
        if (finding)
            describe(finding, survey, phase, total, objects);
        free(objects);
        free(leaders.items);
    }
    free(flows.items);
}

void detect_bandwidth(struct findings *findings, struct survey *survey)
{
    for (size_t index = 0; index < survey->phases.count; index++) {
        const struct phase *phase = survey->phases.items[index];
        if (is_material(survey, phase))
            examine(findings, survey, phase);
    }
}
