/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/pattern.h"

#include "viewer/findings/survey.h"

#define FEWEST_BURSTS 24
#define FEWEST_STEPS 32
/* Of the steps, the share that makes a motion. */
#define REGULAR 0.6
#define SCATTERED 0.2
/* A step that recurs this often is one of a few strides, which a prefetcher can follow. */
#define RECURRING 0.05
/* A walk at so many different offsets is one over columns. */
#define COLUMNS 4
#define MOST_LANES 16

static uint64_t magnitude(uint64_t step)
{
    return (int64_t)step < 0 ? -step : step;
}

static bool starts_burst(const struct stream *stream, size_t index)
{
    return index == 0 || stream->visits[index]->burst != stream->visits[index - 1]->burst;
}

struct steps {
    double count;
    uint64_t commonest;
    uint64_t way_back;        /* a long one against its direction; 0: none */
    double common, near, far; /* shares */
};

/* Of sorted steps, a length that a tenth of those that fall (or rise) exceed. */
static uint64_t long_step(const number_list *steps, bool falls)
{
    size_t rising = 0;
    while (rising < steps->count && (int64_t)steps->items[rising] >= 0)
        rising++;
    size_t first = falls ? rising : 0, end = falls ? steps->count : rising;
    size_t longer = (end - first) / 10;
    return first < end ? magnitude(steps->items[falls ? first + longer : end - 1 - longer]) : 0;
}

/* From each access to the next in its burst; with `by_instruction`, to the next of the same one. */
static struct steps find_steps(const struct survey *survey, const struct stream *stream,
                               bool by_instruction)
{
    number_list all = {0};
    for (size_t index = 1; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        for (size_t back = 1; back <= index; back++) {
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

    bool falls = false;
    struct steps steps = {.count = (double)all.count};
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end] == all.items[first])
            end++;
        double share = (double)(end - first) / steps.count;
        uint64_t length = magnitude(all.items[first]);
        if (share > steps.common) {
            steps.common = share;
            steps.commonest = length;
            falls = length != all.items[first];
        }
        steps.near += length < LINE ? share : 0;
        if ((double)length > cache_size(&survey->machine, TIER_L2) / 8 && share < RECURRING)
            steps.far += share;
    }
    steps.way_back = long_step(&all, !falls);
    free(all.items);
    return steps;
}

/* 0 if the steps do not tell. */
static double run_of(const struct steps *steps)
{
    uint64_t rows = steps->commonest ? steps->way_back / steps->commonest : 0;
    /* A vector's lanes can be loaded out of order. */
    bool is_shuffle = rows <= MOST_LANES && rows * steps->commonest == steps->way_back;
    return is_shuffle ? 0 : (double)rows + 2;
}

static void classify_by_steps(struct pattern *pattern, const struct survey *survey,
                              const struct stream *stream)
{
    struct steps steps = find_steps(survey, stream, false);
    struct steps own = find_steps(survey, stream, true);
    if (own.count < FEWEST_STEPS)
        own = steps;
    if (steps.count < FEWEST_STEPS)
        return;
    if (steps.common < REGULAR)
        steps = own;
    pattern->far = own.far;
    if (steps.common >= REGULAR) {
        pattern->stride = steps.commonest;
        pattern->run = run_of(&steps);
    }
    if (pattern->stride >= LINE && (double)pattern->stride >= 1.5 * pattern->size)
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
        pattern->missed += visit->missed ? visit->weight : 0;
        pattern->walked += visit->walked ? visit->weight : 0;
    }
    double *means[] = {&pattern->size,    &pattern->line_use, &pattern->new_lines,
                       &pattern->crowded, &pattern->missed,   &pattern->walked};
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

static void measure_walk(struct pattern *pattern, const struct stream *part)
{
    struct range span = {UINT64_MAX, 0};
    struct numbering offsets = {0};
    for (size_t index = 0; index < part->visit_count; index++) {
        uint64_t address = part->visits[index]->address;
        span = (struct range){MIN(span.first, address), MAX(span.last, address)};
        if (offsets.count < COLUMNS)
            number_of(&offsets, key_with(0, address % pattern->stride));
    }
    uint64_t rows = (span.last - span.first) / pattern->stride + 1;
    pattern->run = pattern->run > 0 ? MIN(pattern->run, (double)rows) : (double)rows;
    pattern->has_columns = offsets.count == COLUMNS;
    numbering_free(&offsets);
}

static void measure_footprints(struct pattern *pattern, const struct survey *survey,
                               const struct stream *stream)
{
    struct stream part = busiest_part(stream);
    pattern->footprint = footprint_of(stream->visits, stream->visit_count, LINE);
    pattern->reach = footprint_of(part.visits, part.visit_count, LINE);
    pattern->page_reach =
        footprint_of(part.visits, part.visit_count, survey->machine.geometry.page);
    if (pattern->motion == MOTION_STRIDED && pattern->stride)
        measure_walk(pattern, &part);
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
