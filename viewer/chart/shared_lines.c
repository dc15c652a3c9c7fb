/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/chart/shared_lines.h"

#include "viewer/chart/line_uses.h"
#include "viewer/query/bins.h"
#include "viewer/query/scan.h"
#include "viewer/query/sharing.h"

/* There can be as many lines as samples. So the search starts with wide bins, and keeps going into
   the few that are shared most. */
#define CELLS_PER_STEP 131072
#define FEWEST_BINS_PER_STEP 2048
#define BINS_KEPT 128

static void add_counted(struct shared_lines *lines, const struct contention *row,
                        uint64_t line_size)
{
    struct shared_line *line = lines->list.count ? &lines->list.items[lines->list.count - 1] : NULL;
    if (!line || !is_same_line(&line->place, &row->place)) {
        LIST_ADD(lines->list, (struct shared_line){.place = row->place,
                                                   .used = {UINT64_MAX, 0},
                                                   .epochs = row->epochs,
                                                   .overlapping = row->overlapping});
        line = &lines->list.items[lines->list.count - 1];
    }
    if (row->store && line->stores == 0)
        line->place = row->place;
    line->accesses += (double)row->accesses;
    line->stores += row->store ? (double)row->accesses : 0;
    LIST_ADD(line->threads, (struct range){row->place.thread, row->place.thread});
    ranges_normalize(&line->threads);
    struct range bytes = bytes_of_parts(bin_of((struct bins){0, line_size}, row->place.address),
                                        row->bytes ? row->bytes : UINT64_MAX);
    line->used = range_hull(line->used, bytes);
}

static int compare_lines(const void *left, const void *right)
{
    const struct shared_line *a = left;
    const struct shared_line *b = right;
    int order = COMPARE(b->accesses, a->accesses);
    return order ? order : COMPARE(a->place.address, b->place.address);
}

/* A bin can hold several objects, whose rows are together. Returns how many rows it has. */
static size_t add_if_shared(struct shared_lines *bins, const struct address_map *map, size_t first)
{
    const struct row *rows = map->rows.rows.items;
    struct shared_line bin = {.place = rows[first].place, .used = rows[first].totals.addresses};
    size_t end = first;
    for (; end < map->rows.rows.count && rows[end].place.address == bin.place.address; end++) {
        const struct totals *totals = &rows[end].totals;
        if (totals->stores > bin.stores)
            bin.place = rows[end].place;
        bin.accesses += totals->accesses;
        bin.stores += totals->stores;
        bin.used = range_hull(bin.used, totals->addresses);
        address_map_add_threads(map, &rows[end], &bin.threads);
    }
    const range_list *threads = &bin.threads;
    if (bin.stores > 0 && threads->count > 0 &&
        threads->items[0].first < threads->items[threads->count - 1].last)
        LIST_ADD(bins->list, bin);
    else
        free(bin.threads.items);
    return end - first;
}

static struct shared_lines shared_bins(struct trace *trace, const struct selection *selection,
                                       struct bins bins)
{
    struct shared_lines shared = {0};
    struct address_map map = address_map_read(trace, selection, bins, NULL);
    for (size_t index = 0; index < map.rows.rows.count;)
        index += add_if_shared(&shared, &map, index);
    address_map_free(&map);
    LIST_SORT(shared.list, compare_lines);
    while (shared.list.count > BINS_KEPT)
        free(shared.list.items[--shared.list.count].threads.items);
    return shared;
}

static struct shared_lines search_samples(struct trace *trace, const struct selection *selection,
                                          uint64_t line_size)
{
    uint64_t threads = MAX(trace->catalog.threads.entries.count, 1);
    uint64_t bin_count = MAX(CELLS_PER_STEP / threads, FEWEST_BINS_PER_STEP);
    struct selection narrowed = {0};
    selection_require_all(&narrowed, selection);
    selection_require_flag(&narrowed, EAR_SAMPLE_STORE, true);
    range_list extents = find_extents(trace, &narrowed, false);
    selection_free(&narrowed);

    struct shared_lines shared = {0};
    for (struct bins bins = {0, UINT64_MAX}; extents.count > 0 && bins.size > line_size;) {
        bins.size = MAX(bins_rounded(&extents, 0, bin_count).size, line_size);
        for (size_t index = 0; index < extents.count; index++)
            extents.items[index] = (struct range){bin_of(bins, extents.items[index].first).first,
                                                  bin_of(bins, extents.items[index].last).last};
        selection_require_all(&narrowed, selection);
        selection_require(&narrowed, EAR_COLUMN_ADDRESS, extents);
        shared_lines_free(&shared);
        shared = shared_bins(trace, &narrowed, bins);
        selection_free(&narrowed);

        extents = (range_list){0};
        for (size_t index = 0; index < shared.list.count; index++)
            LIST_ADD(extents, shared.list.items[index].used);
        ranges_normalize(&extents);
    }
    free(extents.items);
    return shared;
}

struct shared_lines find_shared_lines(struct trace *trace, const struct selection *selection,
                                      uint64_t line_size)
{
    if (!trace->counted || selection_columns(selection) & (COLUMN(TIME) | COLUMN(CORE)))
        return search_samples(trace, selection, line_size);
    struct shared_lines lines = {.counted = true};
    contention_list rows = find_contention(trace, selection);
    for (size_t index = 0; index < rows.count; index++)
        add_counted(&lines, &rows.items[index], line_size);
    free(rows.items);
    return lines;
}

void shared_lines_free(struct shared_lines *lines)
{
    for (size_t index = 0; index < lines->list.count; index++)
        free(lines->list.items[index].threads.items);
    free(lines->list.items);
}
