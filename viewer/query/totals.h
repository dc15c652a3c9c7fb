/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a group of accesses adds up to. */
#ifndef EARVIEW_QUERY_TOTALS_H
#define EARVIEW_QUERY_TOTALS_H

#include <math.h>

#include "viewer/query/ranges.h"
#include "viewer/trace/decoder.h"

/* The columns from L1_MISSES to LINE_CONFLICTS. */
#define FIRST_COUNT EAR_COLUMN_L1_MISSES
#define COUNTS (EAR_COLUMN_LINE_CONFLICTS + 1 - FIRST_COUNT)
#define COUNT_COLUMNS ((COLUMN_SET(COUNTS) - 1) << FIRST_COUNT)

/* The sums are doubles, which are exact up to 2^53 and cannot overflow on a bad trace. */
struct totals {
    uint64_t samples;
    double accesses, stores; /* counted, or else the sums of the weights */
    double timed_accesses, latency_sum, new_lines;
    struct range addresses; /* lowest and highest; kept only when grouping by address */
    column_set missing;     /* columns that some of the samples lack */
    column_set known;       /* those of the counts that mean something */
    double counts[COUNTS];
};
#define NO_TOTALS ((struct totals){.addresses = {UINT64_MAX, 0}})

void totals_add(struct totals *totals, const struct totals *more);

static inline void totals_add_count(struct totals *totals, enum ear_column_id id, double count)
{
    totals->counts[id - FIRST_COUNT] += count;
    totals->known |= COLUMN_SET(id);
}

/* NAN if it is not known. */
static inline double totals_count(const struct totals *totals, enum ear_column_id id)
{
    return totals->known & COLUMN_SET(id) ? totals->counts[id - FIRST_COUNT] : NAN;
}

#define TOTAL(totals, name) totals_count(totals, EAR_COLUMN_##name)

/* Misses summed over the levels, so that an access that goes to memory counts three times. Those
   that a prefetcher would hide count an eighth. NAN if they are not known. */
double totals_weighted_misses(const struct totals *totals);

/* Latency, weighted misses, L1 misses and accesses; each decides where those before it are equal.
 */
#define COST_PARTS 4
struct costs {
    double parts[COST_PARTS];
};

struct costs totals_costs(const struct totals *totals);

/* Positive if `a` cost more. */
int totals_compare(const struct totals *a, const struct totals *b);

static inline int costs_compare(const struct costs *a, const struct costs *b)
{
    size_t part = 0;
    while (part + 1 < COST_PARTS && a->parts[part] == b->parts[part])
        part++;
    return COMPARE(a->parts[part], b->parts[part]);
}

#endif
