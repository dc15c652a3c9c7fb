/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/totals.h"

#include <math.h>

void totals_add(struct totals *totals, const struct totals *more)
{
    totals->samples += more->samples;
    totals->accesses += more->accesses;
    totals->stores += more->stores;
    totals->timed_accesses += more->timed_accesses;
    totals->latency_sum += more->latency_sum;
    totals->new_lines += more->new_lines;
    totals->addresses.first = MIN(totals->addresses.first, more->addresses.first);
    totals->addresses.last = MAX(totals->addresses.last, more->addresses.last);
    totals->missing |= more->missing;
    totals->known |= more->known;
    for (size_t index = 0; index < COUNTS; index++)
        totals->counts[index] += more->counts[index];
}

double totals_count(const struct totals *totals, enum ear_column_id id)
{
    return totals->known & COLUMN_SET(id) ? totals->counts[id - FIRST_COUNT] : NAN;
}

double totals_exposed_misses(const struct totals *totals)
{
    return TOTAL(totals, L1_MISSES) - TOTAL(totals, L1_STREAMED) + TOTAL(totals, L2_MISSES) -
           TOTAL(totals, L2_STREAMED) + TOTAL(totals, LLC_MISSES) - TOTAL(totals, LLC_STREAMED);
}

/* Takes what is negative or not known as 0. */
static int compare_costs(double a, double b)
{
    return COMPARE(a > 0 ? a : 0, b > 0 ? b : 0);
}

int totals_compare(const struct totals *a, const struct totals *b)
{
    int order = compare_costs(a->latency_sum, b->latency_sum);
    if (!order)
        order = compare_costs(totals_exposed_misses(a), totals_exposed_misses(b));
    if (!order)
        order = compare_costs(TOTAL(a, L1_MISSES), TOTAL(b, L1_MISSES));
    return order ? order : COMPARE(a->accesses, b->accesses);
}
