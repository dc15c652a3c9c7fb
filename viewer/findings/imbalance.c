/* SPDX-License-Identifier: GPL-3.0-or-later */
/* imbalance: a fixed division of a loop gives one thread more to do. It goes by accesses, which
   other load on the machine does not change. Where threads take work as they come free, their
   counts differ without anyone waiting, so those loops are left out. */
#include <inttypes.h>

#include "viewer/findings/detector.h"
#include "viewer/findings/partition.h"

/* The busiest thread's accesses over the mean. */
#define UNEVEN 1.25
#define FEWEST_BURSTS 100

struct load {
    uint32_t thread;
    double accesses;
    double epochs; /* in which it was sampled */
};

/* The work of some streams of one phase. */
struct division {
    struct numbering threads, sightings;
    LIST(struct load) loads; /* in step with `threads` */
    struct stream *leader;
    double accesses, partitioned;
    size_t bursts;
    bool is_wanted;
};

static struct load *load_of(struct division *division, uint32_t thread)
{
    size_t number = number_of(&division->threads, key_with(0, thread));
    if (number == division->loads.count)
        LIST_ADD(division->loads, (struct load){.thread = thread});
    return &division->loads.items[number];
}

static void add_stream(struct division *division, struct stream *stream)
{
    for (size_t index = 0; index < stream->parts.count; index++)
        load_of(division, stream->parts.items[index].thread)->accesses +=
            stream->parts.items[index].accesses;
    for (size_t index = 0; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        if (numbering_is_new(&division->sightings,
                             key_with(key_with(0, visit->thread), visit->epoch)))
            load_of(division, visit->thread)->epochs++;
    }
    if (!division->leader || stream->totals.accesses > division->leader->totals.accesses)
        division->leader = stream;
    division->accesses += stream->totals.accesses;
    division->bursts += stream->pattern.bursts;
    division->is_wanted |= stream->is_wanted;
}

static void describe(struct finding *finding, const struct division *division,
                     const struct load *busiest, double ratio)
{
    const struct stream *stream = division->leader;
    const struct source_loop *loop = &stream->loops.shared;
    const char *region = stream->place.region->name ? stream->place.region->name : "the region";
    finding->view = SHOW_THREADS;
    finding->title = xasprintf("Uneven work in %s", region);
    finding->evidence = xasprintf(
        "Thread %" PRIu32 " makes %s accesses, %.2f times the mean of %lu threads, and the others "
        "wait for it. Most are of `%s`.",
        busiest->thread, ESTIMATE_TEXT(busiest->accesses), ratio, division->loads.count,
        stream->expression);
    finding->advice = xasprintf("use schedule(dynamic, CHUNK) %s %s, or divide its range by cost "
                                "rather than by count.",
                                loop->location ? "on the loop at" : "on the loop that reaches",
                                loop->location ? loop->location : location_of(stream));
    finding->figures.busiest_thread = integer_value(VALUE_ID, busiest->thread);
    finding->figures.imbalance = real_value(VALUE_MEAN, ratio);
}

static void judge(struct findings *findings, const struct survey *survey,
                  const struct division *division)
{
    size_t threads = division->loads.count;
    if (threads < 2 || (division->bursts < FEWEST_BURSTS && !survey->is_modelled))
        return;
    const struct load *busiest = division->loads.items;
    double epochs = 0;
    for (size_t index = 0; index < threads; index++) {
        const struct load *load = &division->loads.items[index];
        busiest = load->accesses > busiest->accesses ? load : busiest;
        epochs += load->epochs;
    }
    double ratio = busiest->accesses * (double)threads / division->accesses;
    /* A thread that is in more of the teams has more to do without holding any up. */
    double presence = busiest->epochs * (double)threads / MAX(epochs, 1);
    bool has_long_epochs = (double)division->bursts > 8 * epochs;
    if (ratio / (has_long_epochs ? MAX(presence, 1) : 1) < UNEVEN)
        return;

    const struct phase *phase = division->leader->phase;
    struct suspects suspects = {0};
    suspects_add(&suspects, survey, division->leader,
                 phase->work * division->accesses / phase->accesses * (1 - 1 / ratio));
    suspects.is_wanted = division->is_wanted;
    struct finding *finding = suspects_report(&suspects, findings, survey, "imbalance", false);
    if (finding)
        describe(finding, division, busiest, ratio);
}

static void division_free(struct division *division)
{
    numbering_free(&division->threads);
    numbering_free(&division->sightings);
    free(division->loads.items);
}

/* Where the source does not give the schedule, the addresses must show that it is fixed. */
static void examine(struct findings *findings, const struct survey *survey,
                    const struct phase *phase)
{
    struct division declared = {0}, all = {0};
    bool has_dynamic = false;
    FOR_EACH_STREAM (stream, survey) {
        /* A thread that spins on a flag makes many accesses for having too little to do. */
        if (stream->phase != phase ||
            (stream_has_flag(stream, EAR_SITE_VOLATILE | EAR_SITE_ATOMIC) &&
             !stream_has_flag(stream, EAR_SITE_STORE)))
            continue;
        enum schedule schedule = stream->loops.shared.schedule;
        has_dynamic |= schedule == SCHEDULE_DYNAMIC;
        /* A branch that one thread takes is part of its load; serial code is not. */
        if (schedule == SCHEDULE_STATIC)
            add_stream(&declared, stream);
        if (schedule == SCHEDULE_STATIC || stream->parts.count > 1) {
            add_stream(&all, stream);
            all.partitioned += is_partitioned(survey, stream) ? stream->totals.accesses : 0;
        }
    }
    bool is_fixed = !has_dynamic && all.partitioned >= all.accesses / 4;
    if (is_fixed || declared.accesses > phase->accesses / 2)
        judge(findings, survey, is_fixed ? &all : &declared);
    division_free(&declared);
    division_free(&all);
}

void detect_imbalance(struct findings *findings, struct survey *survey)
{
    if (survey->is_slow_only || survey->has_holes)
        return;
    for (size_t index = 0; index < survey->phases.count; index++)
        if (is_material(survey, survey->phases.items[index]))
            examine(findings, survey, survey->phases.items[index]);
}
