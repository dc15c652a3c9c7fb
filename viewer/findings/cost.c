/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/cost.h"

#include "runtime/trace/checksum.h"
#include "viewer/query/facts.h"

#include <string.h>

/* A gap between a thread's samples that is longer than both of these is time spent waiting. */
#define LONGEST_GAP_NS 1500000
#define LONGEST_GAP_RATIO 4

static double known(double total)
{
    return total > 0 ? total : 0;
}

double lines_from(const struct stream *stream, enum tier tier, bool streamed)
{
    const struct totals *totals = &stream->totals;
    double hidden[TIERS] = {TOTAL(totals, L1_STREAMED), TOTAL(totals, L2_STREAMED),
                            TOTAL(totals, LLC_STREAMED)};
    double missed[TIERS] = {TOTAL(totals, L1_MISSES), TOTAL(totals, L2_MISSES),
                            TOTAL(totals, LLC_MISSES)};
    double prefetched = known(known(hidden[tier - 1]) - known(hidden[tier]));
    return streamed ? prefetched
                    : known(known(missed[tier - 1]) - known(missed[tier]) - prefetched);
}

static double modelled_latency(const struct stream *stream)
{
    double extra = known(TOTAL(&stream->totals, PAGE_WALKS)) * PAGE_WALK_NS;
    for (enum tier tier = TIER_L2; tier < TIERS; tier++)
        extra += lines_from(stream, tier, false) * (tier_latency[tier] - tier_latency[TIER_L1]);
    return tier_latency[TIER_L1] + extra / MAX(stream->totals.accesses, 1);
}

double stream_latency(const struct survey *survey, const struct stream *stream)
{
    const struct totals *totals = &stream->totals;
    if (survey->is_modelled)
        return modelled_latency(stream);
    if (totals->timed_accesses <= 0)
        return 0;
    return MAX(totals->latency_sum, 0) / totals->timed_accesses * survey->machine.latency_ns;
}

static double own_overlap(const struct stream *stream)
{
    if (stream_has_flag(stream, EAR_SITE_ATOMIC))
        return 1;
    return stream_has_flag(stream, EAR_SITE_FEEDS_ADDRESS) ? 2 : 8;
}

static double unbounded_wait(const struct survey *survey, const struct stream *stream)
{
    double excess = stream_latency(survey, stream) - tier_latency[TIER_L1];
    return stream->totals.accesses * MAX(excess, 0) / stream->overlap;
}

double stream_wait(const struct survey *survey, const struct stream *stream)
{
    const struct phase *phase = stream->phase;
    return unbounded_wait(survey, stream) * MIN(MOST_SAVED * phase->work / MAX(phase->waits, 1), 1);
}

uint64_t gap_before(const struct visit *visit)
{
    return visit->thread == visit[-1].thread && visit->time > visit[-1].time
               ? visit->time - visit[-1].time
               : 0;
}

static uint64_t usual_gap(const struct survey *survey)
{
    number_list gaps = {0};
    for (size_t index = 1; index < survey->visits.count; index++) {
        const struct visit *visit = &survey->visits.items[index];
        if (visit->burst != visit[-1].burst)
            LIST_ADD(gaps, gap_before(visit));
    }
    numbers_sort(&gaps);
    uint64_t usual = numbers_quantile(&gaps, 0.75);
    free(gaps.items);
    return usual;
}

struct thread_time {
    struct phase *phase;
    double time;
};

struct thread_times {
    struct numbering numbering;
    LIST(struct thread_time) list;
};

static void add_time(struct thread_times *times, struct phase *phase, uint32_t thread, double time)
{
    size_t number = number_of(&times->numbering, key_with(key_with(0, (uintptr_t)phase), thread));
    if (number == times->list.count)
        LIST_ADD(times->list, (struct thread_time){phase, 0});
    times->list.items[number].time += time;
}

/* A thread that is working is sampled at a steady rate. */
static void measure_times(const struct survey *survey, struct thread_times *times)
{
    uint64_t usual = usual_gap(survey);
    for (size_t index = 1; index < survey->visits.count; index++) {
        const struct visit *visit = &survey->visits.items[index];
        uint64_t gap = gap_before(visit);
        bool has_waited = gap > LONGEST_GAP_NS && gap / LONGEST_GAP_RATIO > usual;
        add_time(times, survey->streams.items[visit->stream].phase, visit->thread,
                 (double)(has_waited ? usual : gap) * survey->scale);
    }
}

/* A modelled run is far slower than the program, so its own clock gives only a floor. */
static void model_times(const struct survey *survey, struct thread_times *times)
{
    FOR_EACH_STREAM (stream, survey) {
        double time = stream->totals.accesses * ACCESS_NS + unbounded_wait(survey, stream);
        for (enum tier tier = TIER_L2; tier < TIERS; tier++)
            time += lines_from(stream, tier, true) * tier_line_time[tier];
        for (size_t index = 0; index < stream->parts.count; index++) {
            const struct part *part = &stream->parts.items[index];
            add_time(times, stream->phase, part->thread,
                     time * part->accesses / MAX(stream->totals.accesses, 1));
        }
    }
}

static void count_cores(struct survey *survey)
{
    struct numbering cores = {0}, caches = {0};
    for (size_t index = 0; index < survey->visits.count; index++) {
        const struct visit *visit = &survey->visits.items[index];
        struct phase *phase = survey->streams.items[visit->stream].phase;
        uint64_t key = key_with(0, (uintptr_t)phase);
        if (!numbering_is_new(&cores, key_with(key, visit->core)))
            continue;
        phase->cores++;
        uint64_t cache = group_of_core(survey->trace, "last_level_cores", visit->core);
        if (numbering_is_new(&caches, key_with(key, cache)))
            phase->last_level_size += cache_size(&survey->machine, TIER_L3);
    }
    numbering_free(&cores);
    numbering_free(&caches);
}

/* The miss on a list's node can be taken by a field that is read before its link. */
static void find_overlaps(struct survey *survey)
{
    struct numbering chased = {0};
    for (int round = 0; round < 2; round++) {
        FOR_EACH_STREAM (stream, survey) {
            const char *loop = stream->loops.inner.location;
            uint64_t key = key_with(key_with(0, (uintptr_t)stream->place.object->identity),
                                    loop ? ear_checksum(loop, strlen(loop))
                                         : (uintptr_t)stream->place.site->function);
            if (stream_has_flag(stream, EAR_SITE_CHASE))
                number_of(&chased, key);
            stream->is_chased = numbering_has(&chased, key);
            stream->overlap = stream->is_chased ? 1 : own_overlap(stream);
        }
    }
    numbering_free(&chased);
}

void time_phases(struct survey *survey)
{
    find_overlaps(survey);
    struct thread_times times = {0};
    (survey->is_modelled ? model_times : measure_times)(survey, &times);
    for (size_t index = 0; index < times.list.count; index++) {
        struct thread_time own = times.list.items[index];
        own.phase->work += own.time;
        own.phase->longest = MAX(own.phase->longest, own.time);
    }
    numbering_free(&times.numbering);
    free(times.list.items);

    for (size_t index = 0; index < survey->phases.count; index++)
        survey->wall += survey->phases.items[index]->longest;
    count_cores(survey);
    FOR_EACH_STREAM (stream, survey)
        stream->phase->waits += unbounded_wait(survey, stream);
}

void lengthen_phase(struct survey *survey, struct phase *phase, double cost)
{
    double longer = phase->work > 0 ? phase->longest * cost / phase->work : 0;
    phase->work += cost;
    phase->longest += longer;
    survey->wall += longer;
}

double wall_share(const struct survey *survey, const struct phase *phase, double cost)
{
    if (phase->work <= 0 || survey->wall <= 0)
        return 0;
    /* The unseen share is of one thread, which may just be waiting for the others. */
    double seen = MAX(1 - value_number(unseen_share(survey->trace)) / 100,
                      MIN(survey->wall / MAX(wall_time(survey), 1), 1));
    return MIN(cost / phase->work, MOST_SAVED) * phase->longest / survey->wall * seen;
}

double time_of_process(const struct survey *survey, const char *key)
{
    const struct catalog *catalog = &survey->trace->catalog;
    uint64_t time = catalog_number(catalog, key);
    return time == NOT_KNOWN ? 0 : (double)time / (double)catalog->processes.entries.count;
}

double wall_time(const struct survey *survey)
{
    double covered = time_of_process(survey, "covered_ns");
    return survey->is_modelled || covered <= 0 || survey->is_narrowed ? survey->wall : covered;
}
