/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The measures that a bar or a heat map can show, and those that go beside it. */
#ifndef EARVIEW_CHART_WEIGHT_H
#define EARVIEW_CHART_WEIGHT_H

#include "viewer/query/query.h"

/* Stands for whichever measure best says what a row costs. */
#define WEIGHT_COST COLUMN_COUNT

struct measures {
    size_t count;
    enum column items[COLUMN_COUNT];
};

/* Those that add up over rows, and that the result knows. Never empty. */
struct measures weights_of(const struct result *result);

/* Those worth a column, the most telling first. */
struct measures measures_of(const struct result *result);

/* As result_cost(), but not latency where that speaks for few of the accesses, as when the hot ones
   are volatile. */
enum column cost_of(const struct result *result);

/* Makes the weight the result's ranking, which MEASURE_SHARE is a share of. One that the result
   does not know gives way to its cost. */
void weigh(struct result *result, enum column weight);

/* As people say it: "L1 misses"; and under EAR_EVENT=faults, "page faults" for accesses. */
const char *measure_name(const struct trace *trace, enum column measure);

#endif
