/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/pattern.h"

#include "viewer/findings/survey.h"

#define FEWEST_BURSTS 24
#define FEWEST_STEPS 32
/* Of the steps, the share that makes a motion. */
#define REGULAR 0.6
#define SCATTERED 0.3
/* A step that recurs this often is one of a few strides, which a prefetcher can follow. */
#define RECURRING 0.05
/* How far back in a burst the same instruction is looked for. */
#define WIDEST_UNROLLING 32

static uint64_t magnitude(uint64_t step)
{
    return (int64_t)step < 0 ? -step : step;
}

static bool starts_burst(const struct stream *stream, size_t index)
{
    return index == 0 || stream->visits[index]->burst != stream->visits[index - 1]->burst;
}

static void add_burst_addresses(number_list *addresses, const struct stream *stream)
{
    for (size_t index = 0; index < stream->visit_count; index++)
        if (starts_burst(stream, index))
            LIST_ADD(*addresses, stream->visits[index]->address);
}

struct steps {
    double count;
    uint64_t commonest;
    double common, near, far; /* shares */
};

/* From each access to the next in its burst; with `by_instruction`, to the next of the same one. */
static struct steps find_steps(const struct survey *survey, const struct stream *stream,
                               bool by_instruction)
{
    number_list all = {0};
    for (size_t index = 1; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        for (size_t back = 1; back <= MIN(index, WIDEST_UNROLLING); back++) {
            const struct visit *earlier = stream->visits[index - back];
            if (earlier->burst != visit->burst)
                break;
            if (!by_instruction || earlier->site == visit->site) {
                LIST_ADD(all, visit->address - earlier->address);
                break;
            }
        }
    }
    numbers_sort(&all);

    struct steps steps = {.count = (double)all.count};
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end] == all.items[first])
            end++;
        double share = (double)(end - first) / steps.count;
        uint64_t length = magnitude(all.items[first]);
        if (share > steps.common) {
            steps.common = share;
            steps.commonest = length;
        }
        steps.near += length < LINE ? share : 0;
        if ((double)length > cache_size(&survey->machine, TIER_L2) / 8 && share < RECURRING)
            steps.far += share;
    }
    free(all.items);
    return steps;
}

static void classify_by_steps(struct pattern *pattern, const struct survey *survey,
                              const struct stream *stream)
{
    struct steps steps = find_steps(survey, stream, false);
    struct steps own = find_steps(survey, stream, true);
    if (own.count < FEWEST_STEPS)
        return;
    if (steps.common < REGULAR)
        steps = own;
    pattern->far = own.far;
    if (steps.common >= REGULAR) {
        pattern->stride = steps.commonest;
        pattern->run = steps.count / (steps.count * (1 - steps.common) + 0.5);
    }
    if (pattern->stride >= LINE && (double)pattern->stride > pattern->size)
        pattern->motion = MOTION_STRIDED;
    else if (own.far >= SCATTERED)
        pattern->motion = MOTION_SCATTERED;
    else
        pattern->motion =
            steps.common >= REGULAR || steps.near >= REGULAR ? MOTION_SEQUENTIAL : MOTION_MIXED;
}

/* Single samples show only whether a thread moves steadily on. The source tells the rest. */
static void classify_by_source(struct pattern *pattern, const struct stream *stream)
{
    double steps = 0, rising = 0;
    for (size_t index = 1; index < stream->visit_count; index++) {
        const struct visit *before = stream->visits[index - 1], *visit = stream->visits[index];
        steps += before->thread == visit->thread;
        rising += before->thread == visit->thread && visit->address >= before->address;
    }
    bool is_steady = MAX(rising, steps - rising) >= 0.8 * steps;
    const struct source_loop *loop = &stream->loops.inner;
    if (loop->step_kind == STEP_CONSTANT) {
        pattern->stride = loop->step;
        pattern->motion = loop->step >= LINE ? MOTION_STRIDED : MOTION_SEQUENTIAL;
    } else if (is_steady) {
        pattern->motion = MOTION_SEQUENTIAL;
    } else if (loop->step_kind == STEP_VARIABLE) {
        pattern->motion = MOTION_STRIDED;
    } else if (loop->step_kind == STEP_IRREGULAR || stream_has_flag(stream, EAR_SITE_CHASE)) {
        pattern->motion = MOTION_SCATTERED;
    }
}

static void take_means(struct pattern *pattern, const struct survey *survey,
                       const struct stream *stream)
{
    double weight = 0;
    for (size_t index = 0; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        weight += visit->weight;
        pattern->bursts += starts_burst(stream, index);
        pattern->size += (double)visit->weight * visit->size;
        pattern->line_use += survey->has_bursts ? (double)visit->weight * visit->line_use : 0;
        pattern->new_lines += visit->is_new ? visit->weight : 0;
        pattern->crowded += visit->is_crowded ? visit->weight : 0;
        pattern->walked += visit->walked ? visit->weight : 0;
    }
    double *means[] = {&pattern->size, &pattern->line_use, &pattern->new_lines, &pattern->crowded,
                       &pattern->walked};
    for (size_t index = 0; index < ARRAY_SIZE(means); index++)
        *means[index] /= MAX(weight, 1);
}

/* The stream, cut down to the thread that has most of its samples. */
static struct stream busiest_part(const struct stream *stream)
{
    struct stream part = {0};
    for (size_t first = 0, end = 0; first < stream->visit_count; first = end) {
        while (end < stream->visit_count &&
               stream->visits[end]->thread == stream->visits[first]->thread)
            end++;
        if (end - first > part.visit_count) {
            part.visits = stream->visits + first;
            part.visit_count = end - first;
        }
    }
    return part;
}

static void measure_walk(struct pattern *pattern, const number_list *addresses)
{
    uint64_t span = numbers_quantile(addresses, 1) - numbers_quantile(addresses, 0);
    uint64_t rows = span / pattern->stride + 1;
    pattern->run = pattern->run > 0 ? MIN(pattern->run, (double)rows) : (double)rows;

    number_list offsets = {0};
    for (size_t index = 0; index < addresses->count; index++)
        LIST_ADD(offsets, addresses->items[index] % pattern->stride);
    numbers_sort(&offsets);
    size_t different = 0;
    for (size_t index = 1; index < offsets.count; index++)
        different += offsets.items[index] != offsets.items[index - 1];
    pattern->has_columns = different >= 3;
    free(offsets.items);
}

static void measure_footprints(struct pattern *pattern, const struct survey *survey,
                               const struct stream *stream)
{
    number_list addresses = {0};
    add_burst_addresses(&addresses, stream);
    numbers_sort(&addresses);
    pattern->footprint = footprint_of(&addresses, LINE);

    struct stream part = busiest_part(stream);
    addresses.count = 0;
    add_burst_addresses(&addresses, &part);
    numbers_sort(&addresses);
    pattern->reach = footprint_of(&addresses, LINE);
    pattern->page_reach = footprint_of(&addresses, survey->machine.geometry.page);
    if (pattern->motion == MOTION_STRIDED && pattern->stride)
        measure_walk(pattern, &addresses);
    free(addresses.items);
}

struct pattern pattern_of(const struct survey *survey, const struct stream *stream)
{
    struct pattern pattern = {0};
    take_means(&pattern, survey, stream);
    if (pattern.bursts < FEWEST_BURSTS)
        return pattern;
    if (stream_has_flag(stream, EAR_SITE_BULK))
        pattern.motion = MOTION_SEQUENTIAL;
    else if (survey->has_bursts)
        classify_by_steps(&pattern, survey, stream);
    else
        classify_by_source(&pattern, stream);
    measure_footprints(&pattern, survey, stream);
    return pattern;
}
