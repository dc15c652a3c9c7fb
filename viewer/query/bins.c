/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/bins.h"

#define LARGEST_BIN ((uint64_t)1 << 63)

/* Parts the blocks of an object that lie far apart, yet is wide enough for sums to answer. */
#define SURVEY_BIN ((uint64_t)1 << 36)

static struct range extent_of(const struct catalog *catalog, const struct row *row,
                              bool whole_blocks)
{
    struct range extent = row->totals.addresses;
    const struct object *object = row->place.object;
    if (!whole_blocks || object_is_composite(object))
        return extent;
    const struct block *first = catalog_block(catalog, object, extent.first);
    const struct block *last = catalog_block(catalog, object, extent.last);
    return (struct range){first ? first->address : extent.first,
                          last ? last->address + last->size - 1 : extent.last};
}

range_list find_extents(struct trace *trace, const struct selection *selection, bool whole_blocks)
{
    struct query query = {
        .key_count = 2, .keys = {KEY_ADDRESS, KEY_OBJECT}, .bins.size = SURVEY_BIN};
    struct result result = query_run(&query, trace, selection);
    range_list extents = {0};
    for (size_t index = 0; index < result.rows.count; index++)
        LIST_ADD(extents, extent_of(&trace->catalog, &result.rows.items[index], whole_blocks));
    result_free(&result);
    ranges_normalize(&extents);
    return extents;
}

static bool touches_at_most(const range_list *extents, struct bins bins, uint64_t count)
{
    uint64_t previous = 0;
    for (size_t index = 0; index < extents->count; index++) {
        struct range first = bin_of(bins, extents->items[index].first);
        struct range last = bin_of(bins, extents->items[index].last);
        uint64_t later_bins = (last.last - first.last) / bins.size;
        bool first_is_new = index == 0 || first.first != previous;
        if (later_bins > count || count - later_bins < first_is_new)
            return false;
        count -= later_bins + first_is_new;
        previous = last.first;
    }
    return true;
}

struct bins bins_dividing(const range_list *extents, uint64_t count)
{
    uint64_t origin = extents->count ? extents->items[0].first : 0;
    uint64_t too_small = 0;
    uint64_t enough = bins_rounded(extents, origin, count).size;
    while (enough - too_small > 1) {
        uint64_t size = too_small + (enough - too_small) / 2;
        if (touches_at_most(extents, (struct bins){origin, size}, count))
            enough = size;
        else
            too_small = size;
    }
    return (struct bins){origin, enough};
}

struct bins bins_rounded(const range_list *extents, uint64_t origin, uint64_t count)
{
    struct bins bins = {origin, 1};
    while (bins.size < LARGEST_BIN && !touches_at_most(extents, bins, count))
        bins.size *= 2;
    return bins;
}
