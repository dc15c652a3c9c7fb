/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A panel is the histogram and the heat maps of one object, or of all. The page holds them at the
   finest bins that keep it small, and joins bins as it zooms out. Positions are byte offsets from
   the panel's lowest address, which a double holds exactly. */
#include <inttypes.h>
#include <math.h>

#include "viewer/html/parts.h"
#include "viewer/query/bins.h"
#include "viewer/query/readable.h"
#include "viewer/support/numbering.h"

#define COSTLIEST_OBJECTS 10
#define MOST_OBJECTS 16 /* with those of the findings */
#define MOST_OBJECTS_SIDE_BY_SIDE 64
#define MOST_BINS 4096
#define MAP_BINS 256
#define MAP_TIMES 64
#define MOST_MAP_CELLS (MAP_BINS * MAP_TIMES)
#define FEWEST_MAP_BINS 16
#define SMALLEST_BIN 8

/* Panels share a scan as long as that keeps their groups, which take the memory, below this. */
#define MOST_GROUPS (1u << 17)

static size_t charted_index(const struct page *page, const struct place *place)
{
    size_t index = 0;
    while (index < page->charted.count &&
           page->charted.items[index].object->identity != place->object->identity)
        index++;
    return index;
}

json_t *panel_number(const struct page *page, const struct place *place)
{
    size_t index = charted_index(page, place);
    return index < page->charted.count ? json_integer((json_int_t)index + 1) : json_null();
}

static void chart(struct page *page, const struct place *place)
{
    if (page->charted.count < MOST_OBJECTS && charted_index(page, place) == page->charted.count)
        LIST_ADD(page->charted, *place);
}

static bool is_among(const struct catalog *catalog, const struct place *place, const void *objects)
{
    (void)catalog;
    return numbering_has(objects, key_with(0, place_identity(place, KEY_OBJECT)));
}

void choose_charted_objects(struct page *page)
{
    struct query query = {.key_count = 1, .keys = {KEY_OBJECT}};
    struct result result = query_run(&query, page->trace, page->selection);
    result_sort(&result, cost_of(&result), false);
    for (size_t index = 0; index < MIN(result.rows.count, COSTLIEST_OBJECTS); index++)
        chart(page, &result.rows.items[index].place);
    for (size_t index = 0; index < page->findings.list.count; index++)
        if (page->findings.list.items[index].place.object->id != 0)
            chart(page, &page->findings.list.items[index].place);

    page->object_count = result.rows.count;
    struct numbering costliest = {0};
    for (size_t index = 0; index < MIN(result.rows.count, MOST_OBJECTS_SIDE_BY_SIDE); index++)
        number_of(&costliest,
                  key_with(0, place_identity(&result.rows.items[index].place, KEY_OBJECT)));
    add_matching_ids(&page->costliest_ids, &page->trace->catalog, EAR_COLUMN_OBJECT, is_among,
                     &costliest);
    numbering_free(&costliest);
    result_free(&result);
}

enum panel_query { HISTOGRAM, BY_TIME, BY_THREAD, PANEL_QUERIES };

struct panel {
    struct page *page;
    const struct object *object; /* NULL: all */
    struct selection selection;
    range_list extents;
    uint64_t base; /* the address at position 0 */
    struct measures weights;
    struct numbering objects; /* in the order of their lowest addresses */
};

static size_t object_number(struct panel *panel, const struct row *row)
{
    return number_of(&panel->objects, key_with(0, place_identity(&row->place, KEY_OBJECT)));
}

static int compare_by_object(const void *left, const void *right, void *panel)
{
    const struct row *a = left;
    const struct row *b = right;
    int order = COMPARE(object_number(panel, a), object_number(panel, b));
    return order ? order : COMPARE(a->place.address, b->place.address);
}

/* The small blocks of several objects lie among each other, and are shown apart. */
static void sort_by_object(struct panel *panel, struct result *result)
{
    result_sort(result, KEY_ADDRESS, false);
    for (size_t index = 0; index < result->rows.count; index++)
        object_number(panel, &result->rows.items[index]);
    if (result->rows.count > 0)
        qsort_r(result->rows.items, result->rows.count, sizeof(struct row), compare_by_object,
                panel);
}

static struct bins bins_of(const struct panel *panel, uint64_t count)
{
    const struct geometry *geometry = &panel->page->geometry;
    uint64_t size = bins_fitting(geometry, panel->object, &panel->extents, count).size;
    return bins_within(geometry, panel->object, &panel->extents, MAX(size, SMALLEST_BIN));
}

static json_t *position_json(const struct panel *panel, uint64_t address)
{
    return json_integer((json_int_t)(address - panel->base));
}

static void add_weights(json_t *entry, const struct panel *panel, const struct result *result,
                        const struct row *row)
{
    for (size_t index = 0; index < panel->weights.count; index++) {
        enum column weight = panel->weights.items[index];
        /* Unclamped, so that joined bins add up as their samples do. */
        double number = weight == MEASURE_LATENCY_SHARE
                            ? row->totals.latency_sum
                            : value_number(result_value(result, row, weight));
        json_array_append_new(entry, fabs(number) < 0x1p53 ? json_integer(llround(number))
                                                           : json_integer(0));
    }
}

static json_t *weights_json(const struct panel *panel, const struct result *result)
{
    json_t *list = json_array();
    for (size_t index = 0; index < panel->weights.count; index++) {
        enum column weight = panel->weights.items[index];
        json_array_append_new(
            list, json_pack("{sssssbsb}", "name", measure_name(result->trace, weight), "evidence",
                            result_evidence(result, weight), "isCost", weight == cost_of(result),
                            "isCount", weight == MEASURE_ACCESSES));
    }
    return list;
}

/* Bins of one block of one object follow each other in a stretch. */
static json_t *stretch_json(struct panel *panel, const struct row *row, const struct block *block)
{
    const struct object *object = row->place.object;
    uint64_t element = element_size(panel->page->geometry.elements, object);
    json_t *stretch = json_pack("{sssIsos[]}", "name", object->name, "object",
                                (json_int_t)object_number(panel, row), "panel",
                                panel_number(panel->page, &row->place), "bins");
    if (!block)
        return stretch;
    json_object_set_new(stretch, "start", position_json(panel, block->address));
    json_object_set_new(stretch, "end", position_json(panel, block->address + block->size));
    if (element > 0 && element < block->size)
        json_object_set_new(stretch, "element", json_integer((json_int_t)element));
    return stretch;
}

static const struct block *block_of(const struct panel *panel, const struct row *row)
{
    struct range sampled = row->totals.addresses;
    const struct block *block =
        catalog_block(&panel->page->trace->catalog, row->place.object, sampled.first);
    return block && !object_is_composite(row->place.object) &&
                   sampled.last - block->address < block->size
               ? block
               : NULL;
}

/* A bin is its position, its percentage of stores, its costliest access as a key of `sites`, and
 * its weights. */
static void add_histogram(json_t *json, struct panel *panel, struct result result)
{
    const struct query query = result.query;
    sort_by_object(panel, &result);
    panel->weights = weights_of(&result);
    json_t *stretches = json_array();
    json_t *sites = json_object();
    json_t *bins = NULL;
    for (size_t index = 0; index < result.rows.count; index++) {
        const struct row *row = &result.rows.items[index];
        const struct block *block = block_of(panel, row);
        if (index == 0 || row[-1].place.object->identity != row->place.object->identity ||
            block != block_of(panel, row - 1) ||
            (!block &&
             (row->place.address - row[-1].place.address) / query.bins.size > MOST_BINS)) {
            json_t *stretch = stretch_json(panel, row, block);
            bins = json_object_get(stretch, "bins");
            json_array_append_new(stretches, stretch);
        }
        const struct site *site = row->place.site;
        json_object_set_new(sites, READABLE_INTEGER(VALUE_ID, site->id),
                            json_pack("[s?s?]", site->expression, site->line));
        double stores = value_number(result_value(&result, row, MEASURE_STORES));
        json_t *bin =
            json_pack("[oiI]", position_json(panel, row->place.address),
                      stores > 0 ? (int)lround(100 * MIN(stores / row->totals.accesses, 1)) : 0,
                      (json_int_t)site->id);
        add_weights(bin, panel, &result, row);
        json_array_append_new(bins, bin);
    }
    json_object_update_new(json, json_pack("{sIsososo}", "binSize", (json_int_t)query.bins.size,
                                           "stretches", stretches, "sites", sites, "weights",
                                           weights_json(panel, &result)));
    result_free(&result);
}

/* A cell is the position of its lowest sample, its object, its thread or time bin, and its
   weights. */
static json_t *map_json(struct panel *panel, struct result map, const struct time_axis *axis)
{
    struct bins bins = map.query.bins;
    result_sort(&map, KEY_ADDRESS, false);
    json_t *cells = json_array();
    for (size_t index = 0; index < map.rows.count; index++) {
        const struct row *row = &map.rows.items[index];
        uint64_t across = axis ? row->place.time : row->place.thread;
        if (across == NOT_KNOWN ||
            (axis && (across - axis->bins.origin) / axis->bins.size >= axis->count))
            continue;
        json_t *cell =
            json_pack("[oII]", position_json(panel, row->totals.addresses.first),
                      (json_int_t)object_number(panel, row),
                      (json_int_t)(axis ? (across - axis->bins.origin) / axis->bins.size : across));
        add_weights(cell, panel, &map, row);
        json_array_append_new(cells, cell);
    }
    result_free(&map);
    json_t *json = json_pack("{sIsoso}", "binSize", (json_int_t)bins.size, "origin",
                             position_json(panel, bin_of(bins, panel->base).first), "cells", cells);
    if (axis)
        json_object_update_new(json, json_pack("{sIsIsI}", "start", (json_int_t)axis->bins.origin,
                                               "step", (json_int_t)axis->bins.size, "count",
                                               (json_int_t)axis->count));
    return json;
}

static struct panel panel_of(struct page *page, const struct place *place)
{
    struct panel panel = {.page = page, .object = place ? place->object : NULL};
    selection_require_all(&panel.selection, page->selection);
    if (place)
        selection_require_same(&panel.selection, &page->trace->catalog, KEY_OBJECT, place);
    else
        selection_require(&panel.selection, EAR_COLUMN_OBJECT, page->costliest_ids);
    panel.extents = find_extents(page->trace, &panel.selection, false);
    panel.base = panel.extents.count ? panel.extents.items[0].first : 0;
    return panel;
}

static void plan_queries(const struct panel *panel, const struct time_axis *axis,
                         struct query_task *tasks)
{
    uint64_t threads = MAX(panel->page->trace->catalog.threads.entries.count, 1);
    uint64_t thread_bins = MAX(MIN(MOST_MAP_CELLS / threads, MOST_BINS), FEWEST_MAP_BINS);
    tasks[HISTOGRAM].query = (struct query){.key_count = 2,
                                            .keys = {KEY_ADDRESS, KEY_OBJECT},
                                            .bins = bins_of(panel, MOST_BINS),
                                            .find_sites = true};
    tasks[BY_TIME].query = (struct query){.key_count = 3,
                                          .keys = {KEY_ADDRESS, KEY_OBJECT, KEY_TIME},
                                          .bins = bins_of(panel, MAP_BINS),
                                          .time_bins = axis->bins};
    tasks[BY_THREAD].query = (struct query){.key_count = 3,
                                            .keys = {KEY_ADDRESS, KEY_OBJECT, KEY_THREAD},
                                            .bins = bins_of(panel, thread_bins)};
    for (size_t index = 0; index < PANEL_QUERIES; index++)
        tasks[index].selection = &panel->selection;
}

/* The histogram has a group for each site in each bin. */
static uint64_t most_groups(const struct panel *panel)
{
    static const struct query by_site = {.find_sites = true, .keep_ids = true};
    struct result sites = query_run(&by_site, panel->page->trace, &panel->selection);
    uint64_t groups = MIN(sites.totals.samples, sites.rows.count * MOST_BINS);
    result_free(&sites);
    return groups;
}

/* Frees the panel and its results. */
static json_t *panel_json(struct panel *panel, const struct time_axis *axis,
                          const struct query_task *tasks)
{
    const struct object *object = panel->object;
    const char *name_of_all = panel->page->object_count > MOST_OBJECTS_SIDE_BY_SIDE
                                  ? "the costliest objects"
                                  : "all objects";
    json_t *json = json_pack("{ssss?so}", "name", object ? object->name : name_of_all, "origin",
                             object ? object->origin : NULL, "base",
                             own_text_json(xasprintf("0x%" PRIx64, panel->base)));
    add_histogram(json, panel, tasks[HISTOGRAM].result);
    json_object_set_new(json, "byTime", map_json(panel, tasks[BY_TIME].result, axis));
    json_object_set_new(json, "byThread", map_json(panel, tasks[BY_THREAD].result, NULL));

    numbering_free(&panel->objects);
    free(panel->extents.items);
    selection_free(&panel->selection);
    return json;
}

json_t *panels_json(struct page *page)
{
    struct time_axis axis = time_axis_for(page->trace, page->selection, MAP_TIMES);
    size_t count = page->charted.count ? 1 + page->charted.count : 0;
    struct panel *panels = xcalloc(count, sizeof *panels);
    struct query_task *tasks = xcalloc(count * PANEL_QUERIES, sizeof *tasks);
    json_t *list = json_array();
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (uint64_t groups = 0; end < count && groups < MOST_GROUPS; end++) {
            panels[end] = panel_of(page, end ? &page->charted.items[end - 1] : NULL);
            plan_queries(&panels[end], &axis, tasks + end * PANEL_QUERIES);
            groups += most_groups(&panels[end]);
        }
        queries_run(tasks + first * PANEL_QUERIES, (end - first) * PANEL_QUERIES, page->trace);
        for (size_t index = first; index < end; index++)
            json_array_append_new(list,
                                  panel_json(&panels[index], &axis, tasks + index * PANEL_QUERIES));
    }
    free(tasks);
    free(panels);
    return list;
}
