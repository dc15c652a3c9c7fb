/* SPDX-License-Identifier: GPL-3.0-or-later */
/* scattered, strided, set-conflict and tlb: accesses in an order that caches or TLBs serve badly.
 */
#include <inttypes.h>
#include <math.h>

#include "viewer/findings/detector.h"
#include "viewer/support/text.h"

/* A walk that turns back sooner is a tile. */
#define SHORTEST_COLUMN 96
/* A stride that reaches fewer of the sets than one in this many is a conflict. */
#define CROWDING 8

static const char *kind_of_access(const struct stream *stream)
{
    return stream_has_flag(stream, EAR_SITE_STORE) ? "writes" : "reads";
}

static double scattered_cost(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    if (pattern->motion != MOTION_SCATTERED ||
        pattern->reach < 1.5 * cache_size(&survey->machine, TIER_L2) ||
        stream_latency(survey, stream) < 1.5 * tier_latency[TIER_L2])
        return 0;
    return stream_wait(survey, stream);
}

static void describe_scattered(struct finding *finding, const struct survey *survey,
                               const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    const char *name = data_name(stream);
    bool is_chase = stream->is_chased;
    char *latency = describe_latency(finding, survey, stream);
    finding->view = SHOW_ADDRESSES;
    finding->title = xasprintf("Scattered %s of %s", kind_of_access(stream), name);
    finding->evidence = xasprintf(
        "`%s` jumps about in %s on one thread, with no stride that a prefetcher could follow; L2 "
        "holds %s.%s%s",
        stream->expression, BYTES_TEXT(pattern->reach),
        BYTES_TEXT(cache_size(&survey->machine, TIER_L2)), latency,
        is_chase ? " Each access waits for the one before." : "");
    finding->advice = xasprintf(
        is_chase
            ? "lay out `%s` in the order in which %s visits it, or follow several chains at "
              "once so that their waits overlap."
            : "renumber `%s`, or sort or bucket the indices, so that successive accesses at %s "
              "lie close together.",
        name, location_of(stream));
    add_figure(finding, "footprint", real_value(VALUE_TRAFFIC, pattern->footprint));
    free(latency);
}

/* The first access to each row is strided too, but its line is then used. */
static bool leads_rows(const struct survey *survey, const struct stream *stream)
{
    double in_order = 0;
    FOR_EACH_IN (other, streams_of_object(survey, stream))
        if (other->phase == stream->phase && other->pattern.motion == MOTION_SEQUENTIAL)
            in_order += other->totals.accesses * other->pattern.size;
    double skipped = (double)MIN(stream->pattern.stride, 4 * LINE) - stream->pattern.size;
    return in_order > stream->totals.accesses * MAX(skipped, LINE) / 2;
}

static bool wastes_lines(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    return pattern->motion == MOTION_STRIDED && pattern->line_use <= LINE / 2.0 &&
           !stream->is_interleaved && !leads_rows(survey, stream);
}

/* The cache that a strided walk takes up before it comes back to a line. */
static double walk_size(const struct survey *survey, const struct stream *stream, bool is_padded)
{
    const struct pattern *pattern = &stream->pattern;
    if (!pattern->stride)
        return pattern->reach;
    return pattern->run * LINE *
           (is_padded ? 1 : (double)stride_crowding(&survey->machine, pattern->stride));
}

static double new_lines(const struct stream *stream)
{
    return stream->totals.accesses * stream->pattern.new_lines;
}

/* A prefetcher can hide a stride's latency, but not its traffic. */
static double walk_cost(const struct survey *survey, const struct stream *stream)
{
    enum tier tier = tier_holding(&survey->machine, walk_size(survey, stream, false));
    double traffic = survey->has_bursts ? new_lines(stream) * tier_line_time[tier] : 0;
    return tier == TIER_L1 ? 0 : MAX(traffic, stream_wait(survey, stream));
}

static bool walks_over_structs(const struct stream *stream)
{
    const struct site *site = stream->place.site;
    return site->named_fields && !stream->pattern.has_columns &&
           (stream->loops.inner.step_kind != STEP_VARIABLE) &&
           stream->loops.inner.step <= site->element_size;
}

static double strided_cost(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    const struct source_loop *loop = &stream->loops.inner;
    /* A schedule that deals out single elements makes a stride that the source does not have. */
    bool is_dealt = loop->schedule != SCHEDULE_SERIAL && loop->step_kind == STEP_CONSTANT &&
                    loop->step < LINE && loop->step > 0;
    if ((pattern->stride && pattern->run < SHORTEST_COLUMN) || is_dealt || stream->is_chased ||
        walks_over_structs(stream) ||
        pattern->page_reach < 4 * cache_size(&survey->machine, TIER_L1) ||
        !wastes_lines(survey, stream))
        return 0;
    return walk_cost(survey, stream);
}

static bool outer_loop_is_dense(const struct stream *stream)
{
    const struct source_loop *outer = &stream->loops.outer;
    return outer->step_kind == STEP_CONSTANT && outer->step > 0 && outer->step < LINE;
}

/* Swapping the loops would only make another array of the same nest the strided one. */
static bool is_transpose(const struct survey *survey, const struct stream *stream)
{
    FOR_EACH_STREAM (other, survey) {
        const struct source_loops *loops = &other->loops;
        if (text_equal(loops->inner.location, stream->loops.inner.location) &&
            loops->inner.step_kind == STEP_CONSTANT && loops->inner.step > 0 &&
            loops->inner.step < LINE &&
            (loops->outer.step_kind == STEP_VARIABLE || loops->outer.step >= LINE))
            return true;
    }
    return false;
}

static char *advise_on_stride(const struct survey *survey, const struct stream *stream)
{
    const char *name = data_name(stream);
    const char *inner = stream->loops.inner.location, *outer = stream->loops.outer.location;
    if (outer_loop_is_dense(stream) && is_transpose(survey, stream))
        return xasprintf("tile the loops at %s and %s, about 32 by 32: swapped, they would stride "
                         "over another array.",
                         outer, inner);
    if (outer_loop_is_dense(stream))
        return xasprintf("swap the loops at %s and %s, so that the inner one walks along `%s`.",
                         outer, inner, name);
    if (stream->pattern.has_columns || !stream->pattern.stride)
        return xasprintf("transpose `%s`, or reorder the loops round %s, so that the innermost "
                         "walks along it.",
                         name, location_of(stream));
    return xasprintf(
        "keep the elements of `%s` that %s uses side by side, in an array of their own.", name,
        location_of(stream));
}

static void describe_strided(struct finding *finding, const struct survey *survey,
                             const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    char *latency = describe_latency(finding, survey, stream);
    char *use = pattern->line_use > 0
                    ? xasprintf(", and uses %.0f of each line's %u bytes before it moves on",
                                pattern->line_use, LINE)
                    : xstrdup("");
    finding->title = xasprintf("Strided %s of %s", kind_of_access(stream), data_name(stream));
    finding->evidence = xasprintf("`%s` steps by %s through %s%s.%s", stream->expression,
                                  pattern->stride ? SIZE_TEXT(pattern->stride) : "whole rows",
                                  BYTES_TEXT(pattern->page_reach), use, latency);
    finding->advice = advise_on_stride(survey, stream);
    add_figure(finding, "stride",
               integer_value(VALUE_SIZE, pattern->stride ? pattern->stride : NOT_KNOWN));
    add_figure(finding, "footprint", real_value(VALUE_TRAFFIC, pattern->footprint));
    free(use);
    free(latency);
}

static bool has_crowding_stride(const struct survey *survey, const struct stream *stream)
{
    return stream->pattern.motion == MOTION_STRIDED && stream->pattern.stride &&
           stride_crowding(&survey->machine, stream->pattern.stride) >= CROWDING;
}

static double stride_conflict_cost(const struct survey *survey, const struct stream *stream)
{
    if (!has_crowding_stride(survey, stream))
        return 0;
    /* The walk must overflow its sets well, and fit well without that. */
    enum tier crowded = tier_holding(&survey->machine, walk_size(survey, stream, false) / 1.25);
    enum tier padded = tier_holding(&survey->machine, walk_size(survey, stream, true) * 1.25);
    if (padded >= crowded || padded > TIER_L2 || !wastes_lines(survey, stream))
        return 0;
    return walk_cost(survey, stream) * (1 - tier_line_time[padded] / tier_line_time[crowded]);
}

static void describe_stride_conflict(struct finding *finding, const struct survey *survey,
                                     const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    enum tier padded = tier_holding(&survey->machine, walk_size(survey, stream, true) * 1.25);
    char *latency = describe_latency(finding, survey, stream);
    finding->title = xasprintf("Cache set conflicts in %s", data_name(stream));
    finding->evidence = xasprintf("`%s` steps by %s, which reaches only one cache set in %" PRIu64
                                  ". So about %.0f lines that would fit in %s evict one another.%s",
                                  stream->expression, SIZE_TEXT(pattern->stride),
                                  stride_crowding(&survey->machine, pattern->stride), pattern->run,
                                  tier_names[padded], latency);
    finding->advice =
        xasprintf("pad the rows of `%s` by one line, from %" PRIu64 " to %" PRIu64 " bytes.",
                  data_name(stream), pattern->stride, pattern->stride + LINE);
    add_figure(finding, "stride", integer_value(VALUE_SIZE, pattern->stride));
    free(latency);
}

/* A line that is used whole at once loses nothing by being evicted. */
static bool is_aliased(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    bool comes_back = pattern->motion == MOTION_SEQUENTIAL ? pattern->stride > 0 : pattern->new_lines < 0.75;
    return pattern->crowded > 0.5 && pattern->size <= LINE / 2.0 && pattern->footprint > 0 &&
           comes_back && stride_conflict_cost(survey, stream) <= 0;
}

/* More arrays or rows than a set has ways, walked in step at the same offset in their pages. */
static void find_aliased_arrays(struct findings *findings, struct survey *survey,
                                struct phase *phase)
{
    struct suspects suspects = {0};
    FOR_EACH_STREAM (stream, survey)
        if (stream->phase == phase && is_aliased(survey, stream))
            suspects_add(&suspects, survey, stream,
                         stream->totals.accesses * stream->pattern.crowded *
                             tier_line_time[TIER_L2]);
    const struct stream *leader = suspects.leader;
    struct finding *finding =
        suspects_report(&suspects, findings, survey, FINDING_SET_CONFLICT, false);
    if (!finding)
        return;
    const struct ear_shape *cache = &survey->machine.geometry.stores[EAR_L1];
    uint64_t way_size = cache->size / MAX(cache->ways, 1);
    finding->title = xasprintf("Cache set conflicts between %s and others", data_name(leader));
    finding->evidence = xasprintf(
        "The loop walks more than %u arrays or rows in step, a multiple of %s apart. Their lines "
        "fall in one set of L1, which holds %u, and evict one another before they are used up.",
        cache->ways, SIZE_TEXT(way_size), cache->ways);
    finding->advice = xasprintf(
        "start each of them %u bytes further into its page than the one "
        "before, or split the loop at %s.",
        LINE, leader->loops.inner.location ? leader->loops.inner.location : location_of(leader));
}

enum page_kind { PAGES_UNKNOWN, PAGES_SMALL, PAGES_HUGE };

static enum page_kind stream_pages(const struct stream *stream)
{
    size_t small = 0, huge = 0;
    for (size_t index = 0; index < stream->visit_count; index++) {
        small += stream->visits[index]->on_small_page;
        huge += stream->visits[index]->on_huge_page;
    }
    return small > 3 * huge ? PAGES_SMALL : huge ? PAGES_HUGE : PAGES_UNKNOWN;
}

/* The pages that a thread goes through before it comes back to one. */
static double pages_in_use(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    double page = (double)survey->machine.geometry.page;
    if (pattern->motion == MOTION_STRIDED && pattern->stride)
        return (double)pattern->stride >= page / 2
                   ? pattern->run * MIN((double)pattern->stride / page, 1)
                   : 0;
    return pattern->motion == MOTION_SCATTERED || pattern->walked > 0 ? pattern->page_reach / page
                                                                      : 0;
}

static double walk_share(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    if (survey->is_modelled)
        return fmax(TOTAL(&stream->totals, PAGE_WALKS), 0) / MAX(stream->totals.accesses, 1);
    if (survey->trace->sample_columns & COLUMN(TLB))
        return pattern->walked;
    double entries = (double)survey->machine.geometry.stores[EAR_STLB].size;
    double pages = pages_in_use(survey, stream);
    if (pages < 2 * entries || (pattern->motion == MOTION_SCATTERED && stream_latency(survey, stream) < tier_latency[TIER_L2]))
        return 0;
    return (1 - entries / pages) * pattern->new_lines * (pattern->motion == MOTION_SCATTERED && survey->has_bursts ? pattern->far : 1);
}

static double possible_tlb_cost(const struct survey *survey, const struct stream *stream)
{
    double share = walk_share(survey, stream);
    if (share < 0.1 || stream->pattern.footprint <= 0 ||
        (stream->pattern.motion == MOTION_STRIDED && leads_rows(survey, stream)))
        return 0;
    double latency = stream_latency(survey, stream);
    /* A prefetcher can hide a stride's page walks from the probe, but they take its time. */
    if (latency <= 0 || (stream->pattern.motion == MOTION_STRIDED && !survey->is_modelled))
        return MIN(stream->totals.accesses * share * PAGE_WALK_NS / stream->overlap, stream->phase->work / 2);
    return stream_wait(survey, stream) * MIN(share * PAGE_WALK_NS / latency, 0.5);
}

static bool has_counted_walks(const struct survey *survey)
{
    return survey->trace->sample_columns & COLUMN(TLB) && !survey->is_modelled;
}

static double tlb_cost(const struct survey *survey, const struct stream *stream)
{
    double cost = possible_tlb_cost(survey, stream);
    if (cost <= 0)
        return 0;
    enum page_kind pages = stream_pages(stream);
    bool is_settled = has_counted_walks(survey) || survey->is_modelled;
    return pages == PAGES_SMALL || (pages == PAGES_UNKNOWN && is_settled) ? cost : 0;
}

static void describe_tlb(struct finding *finding, const struct survey *survey,
                         const struct stream *stream)
{
    const struct ear_geometry *geometry = &survey->machine.geometry;
    double pages = pages_in_use(survey, stream), share = walk_share(survey, stream);
    finding->view = SHOW_ADDRESSES;
    finding->title = xasprintf("TLB misses on %s", data_name(stream));
    finding->evidence =
        xasprintf("`%s` ranges over about %s pages of %s on one thread, and the TLB holds %" PRIu64
                  ". %.0f%% of its accesses walk the page table (%s).",
                  stream->expression, ESTIMATE_TEXT(MAX(pages, 1)), SIZE_TEXT(geometry->page),
                  geometry->stores[EAR_STLB].size, 100 * share,
                  survey->is_modelled         ? "modelled"
                  : has_counted_walks(survey) ? "measured"
                                              : "estimated");
    const char *origin = stream->place.object->origin;
    finding->advice =
        xasprintf("put `%s`%s%s%s on huge pages: align it to 2 MiB, and call "
                  "madvise(MADV_HUGEPAGE) on it before its first use.",
                  data_name(stream), origin ? " (" : "", origin ? origin : "", origin ? ")" : "");
    add_figure(finding, "pages", real_value(VALUE_ESTIMATE, pages));
    add_figure(finding, "walk_share", real_value(VALUE_PERCENT, 100 * share));
}

static void question_slow_streams(struct findings *findings, struct survey *survey)
{
    FOR_EACH_STREAM (stream, survey) {
        double wait = stream_wait(survey, stream);
        if (!stream->is_wanted || wall_share(survey, stream->phase, wait) < 2 * MATERIAL_SHARE ||
            stream->pattern.footprint <= 0)
            continue;
        if (stream->pattern.motion == MOTION_UNKNOWN && !survey->has_bursts)
            add_question(findings,
                         xasprintf("`%s` at %s is slow, but these samples do not show its "
                                   "order: EAR_ENGINE=probe would.",
                                   stream->expression, location_of(stream)));
        if (possible_tlb_cost(survey, stream) > 0 && tlb_cost(survey, stream) <= 0 &&
            stream_pages(stream) == PAGES_UNKNOWN)
            add_question(findings, xasprintf("`%s` may miss the TLB, if it is not on huge pages: "
                                             "EAR_ENGINE=pmu would count the misses.",
                                             data_name(stream)));
    }
}

void detect_poor_locality(struct findings *findings, struct survey *survey)
{
    static const struct stream_fault faults[] = {
        {FINDING_SCATTERED, scattered_cost, describe_scattered},
        {FINDING_STRIDED, strided_cost, describe_strided},
        {FINDING_SET_CONFLICT, stride_conflict_cost, describe_stride_conflict},
        {FINDING_TLB, tlb_cost, describe_tlb}};
    for (size_t index = 0; index < ARRAY_SIZE(faults); index++)
        find_stream_fault(findings, survey, &faults[index]);
    for (size_t index = 0; index < survey->phases.count; index++)
        find_aliased_arrays(findings, survey, survey->phases.items[index]);
    question_slow_streams(findings, survey);
}
