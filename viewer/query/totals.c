/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/totals.h"

/* A prefetcher hides the wait for a line, but the line still has to be moved. */
#define STREAMED_WEIGHT 0.125

void totals_add(struct totals *totals, const struct totals *more)
{
    totals->samples += more->samples;
    totals->accesses += more->accesses;
    totals->stores += more->stores;
    totals->timed_accesses += more->timed_accesses;
    totals->latency_sum += more->latency_sum;
    totals->new_lines += more->new_lines;
    totals->addresses = range_hull(totals->addresses, more->addresses);
    totals->missing |= more->missing;
    totals->known |= more->known;
    if (more->known)
        for (size_t index = 0; index < COUNTS; index++)
            totals->counts[index] += more->counts[index];
}

double totals_weighted_misses(const struct totals *totals)
{
    double misses = TOTAL(totals, L1_MISSES) + TOTAL(totals, L2_MISSES) + TOTAL(totals, LLC_MISSES);
    double streamed =
        TOTAL(totals, L1_STREAMED) + TOTAL(totals, L2_STREAMED) + TOTAL(totals, LLC_STREAMED);
    return misses - streamed + streamed * STREAMED_WEIGHT;
}

/* What is negative or not known costs nothing. */
struct costs totals_costs(const struct totals *totals)
{
    double weighted = totals_weighted_misses(totals), misses = TOTAL(totals, L1_MISSES);
    return (struct costs){
        {MAX(totals->latency_sum, 0), MAX(weighted, 0), MAX(misses, 0), totals->accesses}};
}

int totals_compare(const struct totals *a, const struct totals *b)
{
    struct costs first = totals_costs(a), second = totals_costs(b);
    return costs_compare(&first, &second);
}
