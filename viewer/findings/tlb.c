/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tlb: a thread ranges over more small pages than its TLB holds. */
#include <inttypes.h>
#include <math.h>

#include "viewer/findings/detector.h"
#include "viewer/findings/walks.h"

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
    if (pages < 2 * entries ||
        (pattern->motion == MOTION_SCATTERED && stream_latency(survey, stream) < SLOW_NS))
        return 0;
    return (1 - entries / pages) * pattern->new_lines *
           (pattern->motion == MOTION_SCATTERED && survey->has_bursts ? pattern->far : 1);
}

static bool has_counted_walks(const struct survey *survey)
{
    return survey->trace->sample_columns & COLUMN(TLB) && !survey->is_modelled;
}

static double possible_tlb_cost(const struct survey *survey, const struct stream *stream)
{
    /* The fix for a walk's stride ends its page walks too. */
    if (stream->has_finding && stream->pattern.motion == MOTION_STRIDED)
        return 0;
    double share = walk_share(survey, stream);
    if (share < 0.1 || stream->pattern.footprint <= 0 ||
        (stream->pattern.motion == MOTION_STRIDED && !has_counted_walks(survey) &&
         (leads_rows(survey, stream) || may_be_tiled(survey, stream))))
        return 0;
    double latency = stream_latency(survey, stream);
    /* A prefetcher can hide a stride's page walks from the probe, but they take its time. */
    if (latency <= 0 || (stream->pattern.motion == MOTION_STRIDED && !survey->is_modelled))
        return MIN(stream->totals.accesses * share * PAGE_WALK_NS / stream->overlap,
                   stream->phase->work / 2);
    return stream_wait(survey, stream) * MIN(share * PAGE_WALK_NS / latency, 0.5);
}

double tlb_cost(const struct survey *survey, const struct stream *stream)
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
    finding->evidence = xasprintf(
        "`%s` ranges over about %s pages of %s on one thread, and %s TLB holds %" PRIu64
        ". %.0f%% of its accesses walk the page table (%s).",
        stream->expression, ESTIMATE_TEXT(MAX(pages, 1)), SIZE_TEXT(geometry->page),
        survey->machine.knows_tlb ? "the" : "a large", geometry->stores[EAR_STLB].size, 100 * share,
        survey->is_modelled         ? "modelled"
        : has_counted_walks(survey) ? "measured"
                                    : "estimated");
    const char *origin = stream->place.object->origin;
    finding->advice =
        xasprintf("put `%s`%s%s%s on huge pages: align it to 2 MiB, and call "
                  "madvise(MADV_HUGEPAGE) on it before its first use.",
                  data_name(stream), origin ? " (" : "", origin ? origin : "", origin ? ")" : "");
    finding->figures.pages = real_value(VALUE_ESTIMATE, pages);
    finding->figures.walk_share = real_value(VALUE_PERCENT, 100 * share);
}

static void question_page_sizes(struct findings *findings, struct survey *survey)
{
    FOR_EACH_STREAM (stream, survey)
        if (stream->is_wanted && tlb_cost(survey, stream) <= 0 &&
            wall_share(survey, stream->phase, possible_tlb_cost(survey, stream)) >=
                MATERIAL_SHARE &&
            stream_pages(stream) == PAGES_UNKNOWN)
            add_question(findings, xasprintf("`%s` misses the TLB unless it is on huge pages: "
                                             "EAR_ENGINE=pmu would count the misses.",
                                             data_name(stream)));
}

void detect_tlb_misses(struct findings *findings, struct survey *survey)
{
    find_stream_fault(findings, survey, &(struct stream_fault){"tlb", tlb_cost, describe_tlb});
    question_page_sizes(findings, survey);
}
