/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/chart/weight.h"

#include "viewer/query/facts.h"

#define FEWEST_TIMED 0.25

static bool is_known(const struct result *result, enum column measure)
{
    return measure < COLUMN_COUNT && result_total(result, measure).kind != VALUE_UNKNOWN;
}

static struct measures known_among(const struct result *result, const enum column *candidates,
                                   size_t count)
{
    struct measures known = {0};
    for (size_t index = 0; index < count; index++)
        if (is_known(result, candidates[index]))
            known.items[known.count++] = candidates[index];
    return known;
}

struct measures weights_of(const struct result *result)
{
    static const enum column candidates[] = {
        MEASURE_LATENCY_SHARE, MEASURE_WEIGHTED_MISSES, MEASURE_ACCESSES,
        MEASURE_TRAFFIC,       MEASURE_L1_MISSES,       MEASURE_L2_MISSES,
        MEASURE_LLC_MISSES,    MEASURE_TLB_MISSES,      MEASURE_SAMPLES};
    return known_among(result, candidates, ARRAY_SIZE(candidates));
}

struct measures measures_of(const struct result *result)
{
    static const enum column timed[] = {MEASURE_LATENCY,   MEASURE_TRAFFIC,    MEASURE_ACCESSES,
                                        MEASURE_L1_MISSES, MEASURE_LLC_MISSES, MEASURE_TLB_MISSES,
                                        MEASURE_SAMPLES};
    static const enum column untimed[] = {MEASURE_ACCESSES,  MEASURE_L1_MISSES,  MEASURE_LLC_MISSES,
                                          MEASURE_L2_MISSES, MEASURE_TLB_MISSES, MEASURE_LINE_USE,
                                          MEASURE_SAMPLES};
    return is_known(result, MEASURE_LATENCY) ? known_among(result, timed, ARRAY_SIZE(timed))
                                             : known_among(result, untimed, ARRAY_SIZE(untimed));
}

enum column cost_of(const struct result *result)
{
    enum column cost = result_cost(result);
    bool mostly_untimed = result->totals.timed_accesses < FEWEST_TIMED * result->totals.accesses;
    return cost == MEASURE_LATENCY_SHARE && mostly_untimed && is_known(result, MEASURE_ACCESSES)
               ? MEASURE_ACCESSES
               : cost;
}

void weigh(struct result *result, enum column weight)
{
    result_rank_by(result, is_known(result, weight) ? weight : cost_of(result));
}

const char *measure_name(const struct trace *trace, enum column measure)
{
    static const char *const names[COLUMN_COUNT] = {
        [MEASURE_LATENCY_SHARE] = "latency sum", [MEASURE_WEIGHTED_MISSES] = "weighted misses",
        [MEASURE_L1_MISSES] = "L1 misses",       [MEASURE_L2_MISSES] = "L2 misses",
        [MEASURE_LLC_MISSES] = "LLC misses",     [MEASURE_TLB_MISSES] = "TLB misses",
        [MEASURE_LINE_USE] = "line use"};
    if (measure == MEASURE_ACCESSES)
        return weight_name(trace);
    return names[measure] ? names[measure] : column_definitions[measure].name;
}
