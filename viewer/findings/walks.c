/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/walks.h"

#include "viewer/findings/cost.h"

bool leads_rows(const struct survey *survey, const struct stream *stream)
{
    double in_order = 0;
    FOR_EACH_IN (other, streams_of_object(survey, stream))
        if (other->phase == stream->phase && other->pattern.motion == MOTION_SEQUENTIAL)
            in_order += other->totals.accesses * other->pattern.size;
    double skipped = (double)MIN(stream->pattern.stride, 4 * LINE) - stream->pattern.size;
    return in_order > stream->totals.accesses * MAX(skipped, LINE) / 2;
}

bool may_be_tiled(const struct survey *survey, const struct stream *stream)
{
    return !survey->has_bursts && stream->pattern.missed < 0.5;
}

bool wastes_lines(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    /* Unrolling, or a schedule that deals out elements, makes strides that the source has not. */
    const struct source_loop *loop = &stream->loops.inner;
    if (loop->step_kind == STEP_CONSTANT && loop->step > 0 && loop->step < LINE)
        return false;
    return pattern->motion == MOTION_STRIDED && pattern->line_use <= LINE / 2.0 &&
           !stream->is_interleaved && !may_be_tiled(survey, stream) && !leads_rows(survey, stream);
}

double walk_size(const struct survey *survey, const struct stream *stream, bool is_padded)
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

double walk_cost(const struct survey *survey, const struct stream *stream)
{
    enum tier tier = tier_holding(&survey->machine, walk_size(survey, stream, false));
    double traffic = survey->has_bursts ? new_lines(stream) * tier_line_time[tier] : 0;
    return tier == TIER_L1 ? 0 : MAX(traffic, stream_wait(survey, stream));
}
