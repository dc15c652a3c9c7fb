/* SPDX-License-Identifier: GPL-3.0-or-later */
/* scattered: slow accesses in no order, over more memory than a core's own caches hold. */
#include "viewer/findings/detector.h"

static double scattered_cost(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    if (pattern->motion != MOTION_SCATTERED ||
        pattern->reach < 1.5 * cache_size(&survey->machine, TIER_L2) ||
        stream_latency(survey, stream) < SLOW_NS)
        return 0;
    return stream_wait(survey, stream) - tlb_cost(survey, stream);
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
    finding->figures.footprint = real_value(VALUE_TRAFFIC, pattern->footprint);
    free(latency);
}

static void question_unknown_order(struct findings *findings, struct survey *survey)
{
    FOR_EACH_STREAM (stream, survey)
        if (stream->is_wanted && !survey->has_bursts && stream->pattern.motion == MOTION_UNKNOWN &&
            stream->pattern.footprint > cache_size(&survey->machine, TIER_L2) &&
            wall_share(survey, stream->phase, stream_wait(survey, stream)) >= 2 * MATERIAL_SHARE)
            add_question(findings,
                         xasprintf("`%s` at %s is slow, but these samples do not show its "
                                   "order: EAR_ENGINE=probe would.",
                                   stream->expression, location_of(stream)));
}

void detect_scattered(struct findings *findings, struct survey *survey)
{
    find_stream_fault(findings, survey,
                      &(struct stream_fault){"scattered", scattered_cost, describe_scattered});
    question_unknown_order(findings, survey);
}
