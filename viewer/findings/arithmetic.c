/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The model sees only accesses, so a loop that mostly computes seems to take no time, and its rare
   accesses to cost all of that. What the run took, less the most that its accesses and the model
   itself can have taken, is a floor for the rest. */
#include "viewer/findings/arithmetic.h"

#include <math.h>

#include "viewer/findings/cost.h"

/* What the exact engine spends on each. */
#define ENGINE_ACCESS_NS 2.0
#define ENGINE_MISS_NS 30.0
#define ENGINE_FAR_MISS_NS 300.0 /* to memory, in no order: it misses the engine's tables too */
#define ENGINE_SAMPLE_NS 80.0
/* A machine may be this many times slower than the nominal costs. */
#define SLOWEST 4
/* And a thread may get only one part in this many of a core. */
#define BUSIEST 4
/* Samples get their times when the engine empties its log, which holds fewer accesses than this. */
#define STRETCH_ACCESSES 4096

/* Of one phase. */
struct pacing {
    double engine_time;
    number_list paces; /* picoseconds an access, in each stretch */
    /* The stretch under way: */
    uint32_t thread;
    double accesses, time;
};

static void time_stretches(const struct survey *survey, struct pacing *pacings)
{
    for (size_t index = 1; index < survey->visits.count; index++) {
        const struct visit *visit = &survey->visits.items[index];
        struct pacing *pacing = &pacings[survey->streams.items[visit->stream].phase->index];
        if (pacing->thread != visit->thread)
            pacing->accesses = pacing->time = 0;
        pacing->thread = visit->thread;
        pacing->time += (double)gap_before(visit);
        pacing->accesses += visit->weight;
        if (pacing->accesses < STRETCH_ACCESSES || visit->burst == visit[-1].burst)
            continue;
        LIST_ADD(pacing->paces, (uint64_t)MIN(1000 * pacing->time / pacing->accesses, 0x1p63));
        pacing->accesses = pacing->time = 0;
    }
}

/* A thread can have to wait for a line while each of the other cores has it. */
static double most_explained(const struct phase *phase, const struct pacing *pacing)
{
    return SLOWEST * (pacing->engine_time + phase->work + phase->transfers * (double)phase->cores);
}

/* The median leaves out the stretches in which a thread waited for a core or for its team. */
static double time_taken(const struct phase *phase, struct pacing *pacing)
{
    numbers_sort(&pacing->paces);
    return (double)numbers_quantile(&pacing->paces, 0.5) / 1000 * phase->accesses;
}

void add_arithmetic(struct survey *survey)
{
    struct pacing *pacings = xcalloc(survey->phases.count + 1, sizeof *pacings);
    FOR_EACH_STREAM (stream, survey)
        pacings[stream->phase->index].engine_time +=
            stream->totals.accesses * ENGINE_ACCESS_NS +
            fmax(TOTAL(&stream->totals, L1_MISSES), 0) * ENGINE_MISS_NS +
            lines_from(stream, TIER_MEMORY, false) * ENGINE_FAR_MISS_NS +
            (double)stream->totals.samples * ENGINE_SAMPLE_NS;
    time_stretches(survey, pacings);

    /* Unlike the clock, processor time does not grow with other load on the machine. */
    double cpu = time_of_process(survey, "cpu_ns"), explained = 0;
    double covered = MIN(time_of_process(survey, "covered_ns"), cpu);
    for (size_t index = 0; index < survey->phases.count; index++) {
        struct phase *phase = survey->phases.items[index];
        double taken = MIN(time_taken(phase, &pacings[index]), cpu);
        /* A stretch can span the time between two entries of a region. */
        taken = MIN(taken, covered * phase->work / MAX(phase->longest, 1));
        double most = most_explained(phase, &pacings[index]);
        lengthen_phase(survey, phase, MAX(taken - most, 0));
        explained += most;
        free(pacings[index].paces.items);
    }
    free(pacings);

    /* Work with too few accesses to have a pace shows only in the covered time. */
    if (!survey->is_narrowed)
        survey->wall = MAX(survey->wall, covered / BUSIEST - explained);
}
