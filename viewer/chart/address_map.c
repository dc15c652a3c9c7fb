/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/chart/address_map.h"

#include "viewer/query/bins.h"
#include "viewer/query/scan.h"
#include "viewer/support/order.h"

#define USUAL_LINE_SIZE 64
#define USUAL_PAGE_SIZE 4096
#define LARGEST_LINE_SIZE 1024
#define LARGEST_PAGE_SIZE (1u << 30)

static uint64_t size_setting(const struct trace *trace, const char *name, uint64_t usual,
                             uint64_t largest)
{
    uint64_t size = catalog_number(&trace->catalog, name);
    return size > 0 && size <= largest ? size : usual;
}

struct geometry geometry_find(struct trace *trace)
{
    return (struct geometry){size_setting(trace, "line_size", USUAL_LINE_SIZE, LARGEST_LINE_SIZE),
                             size_setting(trace, "page_size", USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE),
                             elements_find(trace)};
}

void geometry_free(struct geometry *geometry)
{
    elements_free(geometry->elements);
}

struct bins bins_within(const struct geometry *geometry, const struct object *object,
                        const range_list *extents, uint64_t size)
{
    bool hardware = size >= geometry->line_size && size <= geometry->page_size;
    const struct block *block =
        object && !hardware && extents->count > 0
            ? catalog_block(geometry->elements->catalog, object, extents->items[0].first)
            : NULL;
    return (struct bins){block ? block->address : 0, size};
}

struct bins bins_fitting(const struct geometry *geometry, const struct object *object,
                         const range_list *extents, uint64_t count)
{
    uint64_t origin = bins_within(geometry, object, extents, UINT64_MAX).origin;
    return bins_within(geometry, object, extents, bins_rounded(extents, origin, count).size);
}

struct time_axis time_axis_for(const struct trace *trace, const struct selection *selection,
                               size_t count)
{
    static const uint64_t steps[] = {10, 12, 15, 20, 25, 30, 40, 50, 60, 80};
    struct range times =
        range_intersection(trace_time_span(trace), selection_bounds(selection, EAR_COLUMN_TIME));
    if (times.first > times.last || times.last > INT64_MAX)
        return (struct time_axis){{0, 1}, 1};
    for (uint64_t scale = 1;; scale *= 10) {
        for (size_t step = 0; step < ARRAY_SIZE(steps); step++) {
            uint64_t size = steps[step] * scale;
            uint64_t needed = times.last / size - times.first / size + 1;
            if (needed <= MAX(count, 2))
                return (struct time_axis){{times.first / size * size, size}, needed};
        }
    }
}

static int compare_rows(const struct row *a, const struct row *b)
{
    int order = COMPARE(a->place.address, b->place.address);
    return order ? order
                 : COMPARE(place_identity(&a->place, KEY_OBJECT),
                           place_identity(&b->place, KEY_OBJECT));
}

static void find_cell_keys(const void *cell, uint64_t *keys, const void *context)
{
    (void)context;
    const struct place *place = &((const struct row *)cell)->place;
    keys[0] = place->address;
    keys[1] = place_identity(place, KEY_OBJECT);
    keys[2] = place->thread;
    keys[3] = place->time;
}

/* A row has the site of its costliest cell. */
static struct row join_cells(struct map_cells cells)
{
    struct row row = {.totals = NO_TOTALS};
    const struct row *costliest = cells.items;
    for (const struct row *cell = cells.items; cell < cells.items + cells.count; cell++) {
        totals_add(&row.totals, &cell->totals);
        if (totals_compare(&cell->totals, &costliest->totals) > 0)
            costliest = cell;
    }
    row.place = costliest->place;
    return row;
}

struct address_map address_map_read(struct trace *trace, const struct selection *selection,
                                    struct bins bins, const struct time_axis *axis)
{
    struct query query = {.key_count = 3,
                          .keys = {KEY_ADDRESS, KEY_OBJECT, axis ? KEY_TIME : KEY_THREAD},
                          .bins = bins,
                          .find_sites = true};
    if (axis)
        query.time_bins = axis->bins;
    struct address_map map = {.cells = query_run(&query, trace, selection)};
    LIST_SORT_BY(map.cells.rows, .width = 4, .find_keys = find_cell_keys);

    map.rows = map.cells;
    map.rows.query.key_count = 2;
    map.rows.rows = (row_list){0};
    map.rows.latency_sum = 0;
    for (size_t index = 0; index < map.cells.rows.count;) {
        struct map_cells cells = address_map_cells(&map, &map.cells.rows.items[index]);
        struct row row = join_cells(cells);
        LIST_ADD(map.rows.rows, row);
        map.rows.latency_sum += MAX(row.totals.latency_sum, 0);
        index += cells.count;
    }
    result_rank_by(&map.rows, map.cells.ranking);
    return map;
}

void address_map_free(struct address_map *map)
{
    result_free(&map->rows);
    result_free(&map->cells);
}

struct map_cells address_map_cells(const struct address_map *map, const struct row *row)
{
    const struct row *cells = map->cells.rows.items;
    size_t first = 0;
    for (size_t end = map->cells.rows.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (compare_rows(&cells[middle], row) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t end = first;
    while (end < map->cells.rows.count && compare_rows(&cells[end], row) == 0)
        end++;
    return (struct map_cells){cells + first, end - first};
}

void address_map_add_threads(const struct address_map *map, const struct row *row,
                             range_list *threads)
{
    struct map_cells cells = address_map_cells(map, row);
    for (const struct row *cell = cells.items; cell < cells.items + cells.count; cell++)
        if (cell->place.thread != NOT_KNOWN)
            LIST_ADD(*threads, (struct range){cell->place.thread, cell->place.thread});
    ranges_normalize(threads);
}
