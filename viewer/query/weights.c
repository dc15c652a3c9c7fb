/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/weights.h"

#include "viewer/support/text.h"

#define CACHE_MISSES (COLUMN(L1_MISSES) | COLUMN(L2_MISSES) | COLUMN(LLC_MISSES))
#define TLB_MISSES (COLUMN(TLB_MISSES) | COLUMN(PAGE_WALKS))

enum ear_column_id weighed_column(const struct trace *trace, const struct region *region)
{
    const char *event = region->event ? region->event : catalog_setting(&trace->catalog, "event");
    if (text_equal(event, "dtlb") || text_equal(event, "itlb"))
        return EAR_COLUMN_TLB_MISSES;
    bool misses = text_equal(event, "icache") ||
                  (text_equal(event, "stores") && trace_is(trace, "engine", "exact"));
    return misses ? EAR_COLUMN_L1_MISSES : EAR_COLUMN_ACCESSES;
}

bool regions_weigh_differently(const struct trace *trace)
{
    enum ear_column_id usual = weighed_column(trace, catalog_region(&trace->catalog, 0));
    for (size_t index = 0; index < trace->catalog.regions.entries.count; index++)
        if (weighed_column(trace, trace->catalog.regions.entries.items[index]) != usual)
            return true;
    return false;
}

void totals_weigh_as(struct totals *totals, enum ear_column_id weighed)
{
    if (weighed == EAR_COLUMN_ACCESSES || totals->missing & COLUMN(WEIGHT))
        return;

    column_set kept = weighed == EAR_COLUMN_TLB_MISSES ? TLB_MISSES : CACHE_MISSES;
    totals->known = (totals->known & kept) | COLUMN_SET(weighed);
    totals->counts[weighed - FIRST_COUNT] = totals->accesses;
    totals->missing |= COLUMN(WEIGHT);
    for (enum ear_column_id id = FIRST_COUNT; id < FIRST_COUNT + COUNTS; id++)
        totals->counts[id - FIRST_COUNT] *= (totals->known & COLUMN_SET(id)) != 0;
}
