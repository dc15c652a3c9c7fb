/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The address histogram. Zooming goes from all addresses to an object, then through parts of it to
   a page, a cache line and its events. */
#include "viewer/query/readable.h"
#include "viewer/tui/address_rows.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/rows.h"
#include "viewer/tui/zoom.h"

#define MOST_BINS 16384
#define MOST_CELLS 262144        /* bins times threads, which bounds the memory */
#define FEWEST_AUTOMATIC_BINS 17 /* a power of two, and the end of a block that spills over */

static void read_map(struct app *app, struct view *view, const struct selection *selection)
{
    uint64_t threads = MAX(app->trace->catalog.threads.entries.count, 1);
    struct bins bins =
        choose_bins(app, view, selection, MAX(frame_page_rows(), FEWEST_AUTOMATIC_BINS),
                    MAX(MIN(MOST_BINS, MOST_CELLS / threads), FEWEST_AUTOMATIC_BINS));
    struct address_map map = address_map_read(app->trace, selection, bins, NULL);
    view->data = xmemdup(&map, sizeof map, sizeof map);
}

static void release(void *data)
{
    address_map_free(data);
    free(data);
}

/* Where the row's object starts within its bin, as nearly as is known. */
static uint64_t start_of(const struct app *app, const struct view *view,
                         const struct result *result, const struct row *row)
{
    uint64_t lowest = row->totals.addresses.first;
    uint64_t bin_start = row_addresses(view, result, row).first;
    const struct block *block = catalog_block(&app->trace->catalog, row->place.object, lowest);
    if (block)
        return MAX(block->address, bin_start);
    return view->scope.object ? bin_start : lowest;
}

static char *threads_of(const struct address_map *map, const struct row *row)
{
    range_list threads = {0};
    address_map_add_threads(map, row, &threads);
    char *text = ranges_describe(&threads);
    free(threads.items);
    return text;
}

static void arrange(struct app *app, struct view *view)
{
    struct address_map *map = view->data;
    struct result *result = &map->rows;
    weigh(result, app->weight);
    result_sort(result, view->other_order ? result->ranking : KEY_ADDRESS, view->reverse);
    weigh(result, app->weight);

    struct grid *grid = &view->grid;
    grid_add_result_column(grid, result, KEY_ADDRESS, IMPORTANCE_MEDIUM);
    grid_add_result_column(grid, result, KEY_OBJECT, IMPORTANCE_ESSENTIAL);
    add_weight_columns(grid, result);
    grid_add_column(grid, "threads", NULL, false, IMPORTANCE_HIGH);
    add_measure_columns(grid, result, 2, IMPORTANCE_HIGH);
    grid->marked_column = view->other_order ? grid->bar_column : 1;

    for (size_t index = 0; index < result->rows.count; index++) {
        const struct row *row = &result->rows.items[index];
        if (index > 0 && !view->other_order)
            add_gap(view, result, row - 1, row);
        add_row_line(grid, result, row);
        sheet_add_value(&grid->sheet,
                        integer_value(VALUE_ADDRESS, start_of(app, view, result, row)));
        grid_add_own_cell(grid, row_label(app, view, result, row));
        add_weight_cells(grid);
        grid_add_own_cell(grid, threads_of(map, row));
        add_measure_cells(grid);
    }
    if (!view->position.placed)
        place_cursor_near(view, view->subject.address);
    /* The lowest addresses are rarely the ones that matter. */
    if (!view->position.placed && !view->scope.object)
        grid_jump(grid, &view->position, grid_longest_bar(grid), frame_page_rows());

    char *bins = describe_bins(app, result->query.bins);
    view->summary = reconcat(bins, "bin = ", bins, NULL);
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    describe_line(line, details);
    details->title =
        reconcat(details->title,
                 READABLE_INTEGER(VALUE_ADDRESS, start_of(app, view, line->result, line->row)),
                 " in ", details->title, NULL);
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    zoom_to_bin(app, view, line->result, line->row);
}

static void sort(struct app *app, struct view *view)
{
    (void)app;
    view->other_order = !view->other_order;
}

static const struct binding bindings[] = {ADDRESS_BINDINGS, {.action = NULL}};

const struct screen histogram_screen = {.name = "Addresses",
                                        .read = read_map,
                                        .arrange = arrange,
                                        .release = release,
                                        .enter = enter,
                                        .sort = sort,
                                        .describe = describe,
                                        .bindings = bindings};
