/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/bins.h"
#include "viewer/query/scan.h"

#define DEFAULT_BINS 32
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

static struct bins choose_bins(struct trace *trace, const struct selection *selection,
                               uint64_t count)
{
    struct range bounds = selection_bounds(selection, EAR_COLUMN_ADDRESS);
    if (count && bounds.last != UINT64_MAX)
        return bins_dividing(&(range_list){.items = &bounds, .count = 1}, count);
    range_list extents = find_extents(trace, selection, count > 0);
    struct bins bins =
        count ? bins_dividing(&extents, count) : bins_rounded(&extents, 0, DEFAULT_BINS);
    free(extents.items);
    return bins;
}

/* With no count, a size of 1, 2 or 5 times a power of ten. */
static struct bins choose_time_bins(const struct trace *trace, const struct selection *selection,
                                    uint64_t count)
{
    struct range span =
        range_intersection(trace_time_span(trace), selection_bounds(selection, EAR_COLUMN_TIME));
    span.first = MIN(span.first, span.last);
    if (count)
        return bins_dividing(&(range_list){.items = &span, .count = 1}, count);
    uint64_t size = 1;
    for (unsigned step = 0; (span.last - span.first) / size >= DEFAULT_BINS; step++)
        size = step % 3 == 1 ? size / 2 * 5 : size * 2;
    return (struct bins){0, size};
}

void query_complete(struct query *query, uint64_t bin_count, struct trace *trace,
                    const struct selection *selection)
{
    bool by_address = query_has_key(query, KEY_ADDRESS);
    if (by_address && query->bins.size == 0)
        query->bins = choose_bins(trace, selection, bin_count);
    if (query_has_key(query, KEY_TIME) && query->time_bins.size == 0)
        query->time_bins = choose_time_bins(trace, selection, by_address ? 0 : bin_count);
    /* One address in two ranks is two places. */
    if (by_address && !query_has_key(query, KEY_RANK) && catalog_rank_count(&trace->catalog) > 1)
        query->keys[query->key_count++] = KEY_RANK;
}
