/* SPDX-License-Identifier: GPL-3.0-or-later */
/* set-conflict: lines that would fit in a cache evict one another, since they fall in few sets. */
#include <inttypes.h>

#include "viewer/findings/detector.h"
#include "viewer/findings/walks.h"

/* A stride that reaches fewer of the sets than one in this many is a conflict. */
#define CROWDING 8

static bool has_crowding_stride(const struct survey *survey, const struct stream *stream)
{
    return stream->pattern.motion == MOTION_STRIDED && stream->pattern.stride &&
           stride_crowding(&survey->machine, stream->pattern.stride) >= CROWDING;
}

double stride_conflict_cost(const struct survey *survey, const struct stream *stream)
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

static double unexplained_conflict_cost(const struct survey *survey, const struct stream *stream)
{
    return stream->has_finding ? 0 : stride_conflict_cost(survey, stream);
}

char *advise_on_padding(const struct stream *stream)
{
    return xasprintf("pad the rows of `%s` by one line, from %" PRIu64 " to %" PRIu64 " bytes.",
                     data_name(stream), stream->pattern.stride, stream->pattern.stride + LINE);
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
    finding->advice = advise_on_padding(stream);
    finding->figures.stride = integer_value(VALUE_SIZE, pattern->stride);
    free(latency);
}

/* A line that is used whole at once loses nothing by being evicted. */
static bool is_aliased(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    bool comes_back =
        pattern->motion == MOTION_SEQUENTIAL ? pattern->stride > 0 : pattern->new_lines < 0.75;
    return pattern->crowded > 0.5 && pattern->size <= LINE / 2.0 && pattern->footprint > 0 &&
           comes_back && !stream->has_finding && stride_conflict_cost(survey, stream) <= 0;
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
    if (!leader)
        return;
    struct finding *finding = suspects_report(&suspects, findings, survey, "set-conflict", false);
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

void detect_set_conflicts(struct findings *findings, struct survey *survey)
{
    find_stream_fault(findings, survey,
                      &(struct stream_fault){"set-conflict", unexplained_conflict_cost,
                                             describe_stride_conflict});
    for (size_t index = 0; index < survey->phases.count; index++)
        if (is_material(survey, survey->phases.items[index]))
            find_aliased_arrays(findings, survey, survey->phases.items[index]);
}
