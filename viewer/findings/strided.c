/* SPDX-License-Identifier: GPL-3.0-or-later */
/* strided: a loop uses a little of each line, and has lost the line when it comes for more. */
#include "viewer/findings/detector.h"
#include "viewer/findings/walks.h"
#include "viewer/support/text.h"

/* A walk that turns back sooner is a tile. */
#define SHORTEST_COLUMN 96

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
    if ((pattern->stride && pattern->run < SHORTEST_COLUMN) || stream->is_chased ||
        walks_over_structs(stream) ||
        pattern->page_reach < 4 * cache_size(&survey->machine, TIER_L1) ||
        !wastes_lines(survey, stream))
        return 0;
    /* Its page walks go with it. They may be in its latency already. */
    double cost = walk_cost(survey, stream);
    return MIN(MAX(cost, cost / 2 + tlb_cost(survey, stream)), MOST_SAVED * stream->phase->work);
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
        if (other->phase == stream->phase && source_loops_match(loops, &stream->loops) &&
            loops->inner.step_kind == STEP_CONSTANT && loops->inner.step > 0 &&
            loops->inner.step < LINE &&
            (loops->outer.step_kind == STEP_VARIABLE || loops->outer.step >= LINE))
            return true;
    }
    return false;
}

static char *advise_on_nest(const struct survey *survey, const struct stream *stream)
{
    const char *inner = stream->loops.inner.location, *outer = stream->loops.outer.location;
    char *loops = text_equal(inner, outer) ? xstrdup(inner) : concat(outer, " and ", inner, NULL);
    if (is_transpose(survey, stream))
        return reconcat(loops, "tile the loops at ", loops,
                        ", about 32 by 32: swapped, they would stride over another array.", NULL);
    return reconcat(loops, "swap the loops at ", loops, ", so that the inner one walks along `",
                    data_name(stream), "`.", NULL);
}

static char *advise_on_stride(const struct survey *survey, const struct stream *stream)
{
    const char *name = data_name(stream);
    if (outer_loop_is_dense(stream))
        return advise_on_nest(survey, stream);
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
    finding->evidence =
        xasprintf("`%s` steps by %s through %s%s.%s", stream->expression,
                  pattern->stride ? SIZE_TEXT(pattern->stride) : "whole rows",
                  BYTES_TEXT(MAX(pattern->reach, pattern->page_reach)), use, latency);
    finding->advice = advise_on_stride(survey, stream);
    if (stride_conflict_cost(survey, stream) > 0) {
        char *padding = advise_on_padding(stream);
        finding->advice = reconcat(finding->advice, finding->advice,
                                   " The stride also crowds a few cache sets, so a smaller "
                                   "change is to ",
                                   padding, NULL);
        free(padding);
    }
    finding->figures.stride =
        integer_value(VALUE_SIZE, pattern->stride ? pattern->stride : NOT_KNOWN);
    finding->figures.footprint = real_value(VALUE_TRAFFIC, pattern->footprint);
    free(use);
    free(latency);
}

void detect_strided(struct findings *findings, struct survey *survey)
{
    find_stream_fault(findings, survey,
                      &(struct stream_fault){"strided", strided_cost, describe_strided});
}
