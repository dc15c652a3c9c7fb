/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The address histogram: a line for each object in each bin that has samples. Zooming goes from
   all addresses to an object, then through parts of it to a page, a cache line and its events. */
#include "viewer/tui/histogram.h"

#include <inttypes.h>

#include "viewer/query/bins.h"
#include "viewer/report/readable.h"
#include "viewer/tui/frame.h"

#define MAX_BINS 65536
#define FEWEST_AUTOMATIC_BINS 16
#define PAGES_WORTH_LISTING 64 /* a zoom to this many goes straight to single pages */
#define WORD_SIZE 8

static const enum column measures[] = {MEASURE_SAMPLES, MEASURE_ACCESSES, MEASURE_LATENCY,
                                       MEASURE_TRAFFIC};

static bool is_narrowed(const struct scope *scope)
{
    return scope->addresses.first > 0 || scope->addresses.last < UINT64_MAX;
}

static uint64_t automatic_size(struct app *app, const struct scope *scope,
                               const range_list *extents, uint64_t origin)
{
    uint64_t span = extents->items[extents->count - 1].last - extents->items[0].first;
    if (span < app->line_size) {
        uint64_t element = scope->object ? element_size(app->elements, scope->object) : NOT_KNOWN;
        return element <= app->line_size ? element : WORD_SIZE;
    }
    if (span < app->page_size)
        return app->line_size;
    if (is_narrowed(scope) && span < PAGES_WORTH_LISTING * app->page_size)
        return app->page_size;
    int count = MAX(frame_page_rows(), FEWEST_AUTOMATIC_BINS);
    uint64_t size = bins_rounded(extents, origin, (uint64_t)count).size;
    return MAX(size, app->page_size);
}

static struct bins bins_over(struct app *app, const struct view *view, const range_list *extents)
{
    if (view->bin_count)
        return bins_dividing(extents, MIN(view->bin_count, MAX_BINS));

    const struct object *object = view->scope.object;
    const struct block *block =
        object ? catalog_block(&app->trace->catalog, object, extents->items[0].first) : NULL;
    uint64_t origin = block ? block->address : 0;
    uint64_t size =
        view->bin_size ? view->bin_size : automatic_size(app, &view->scope, extents, origin);
    uint64_t smallest = bins_rounded(extents, origin, MAX_BINS).size;
    if (size < smallest) {
        size = smallest;
        app_say(app, xstrdup("Zoom in for smaller bins."));
    }
    /* Pages and lines lie where the machine has them. Other bins start with the object, so that
       they hold round numbers of elements. */
    bool hardware = size >= app->line_size && size <= app->page_size;
    return (struct bins){hardware ? 0 : origin, size};
}

static struct bins choose_bins(struct app *app, const struct view *view,
                               const struct selection *selection)
{
    range_list extents = {0};
    if (is_narrowed(&view->scope))
        LIST_ADD(extents, view->scope.addresses);
    else
        extents = find_extents(app->trace, selection, view->bin_count > 0);
    struct bins bins =
        extents.count ? bins_over(app, view, &extents) : (struct bins){0, app->page_size};
    free(extents.items);
    return bins;
}

/* The addresses that a row stands for: its bin, less what the zoom has left out. */
static struct range range_of(const struct view *view, const struct row *row)
{
    return range_intersection(bin_of(view->result.query.bins, row->place.address),
                              view->scope.addresses);
}

static char *label_of(struct app *app, const struct view *view, const struct row *row)
{
    return elements_label(app->elements, row->place.object, range_of(view, row),
                          row->totals.addresses);
}

/* Where the row's object starts within its bin, as nearly as is known. */
static uint64_t start_of(const struct app *app, const struct view *view, const struct row *row)
{
    uint64_t lowest = row->totals.addresses.first;
    uint64_t bin_start = range_of(view, row).first;
    const struct block *block = catalog_block(&app->trace->catalog, row->place.object, lowest);
    if (block)
        return MAX(block->address, bin_start);
    return view->scope.object ? bin_start : lowest;
}

static void add_gap(struct view *view, const struct row *before, const struct row *after)
{
    uint64_t end = range_of(view, before).last;
    uint64_t start = range_of(view, after).first;
    if (view->reverse) {
        end = range_of(view, after).last;
        start = range_of(view, before).first;
    }
    if (start > end && start - end > 1)
        grid_add_line(
            &view->grid,
            (struct grid_line){.gap = xasprintf("%s with no samples",
                                                READABLE_INTEGER(VALUE_SIZE, start - end - 1))});
}

static struct value share_of(const struct result *result, const struct row *row, enum column weight)
{
    struct value part = result_value(result, row, weight);
    if (weight == MEASURE_LATENCY_SHARE || part.kind == VALUE_UNKNOWN)
        return part;
    struct value whole = result_value(result, &(struct row){.totals = result->totals}, weight);
    return real_value(VALUE_PERCENT, 100 * value_number(part) / value_number(whole));
}

static void add_line(struct app *app, struct view *view, size_t item)
{
    const struct result *result = &view->result;
    const struct row *row = &result->rows.items[item];
    struct sheet *sheet = &view->grid.sheet;
    if (item > 0 && !view->heaviest_first)
        add_gap(view, row - 1, row);

    view_add_row(view, item, app->weight);
    sheet_add_value(sheet, integer_value(VALUE_ADDRESS, start_of(app, view, row)));
    char *label = label_of(app, view, row);
    sheet_add_text(sheet, label);
    free(label);
    sheet_add_text(sheet, NULL);
    sheet_add_value(sheet, share_of(result, row, app->weight));
    for (size_t index = 0; index < ARRAY_SIZE(measures); index++)
        sheet_add_value(sheet, result_value(result, row, measures[index]));
}

static void add_columns(const struct app *app, struct grid *grid)
{
    grid_add_result_column(grid, app->trace, KEY_ADDRESS, IMPORTANCE_MEDIUM);
    grid_add_result_column(grid, app->trace, KEY_OBJECT, IMPORTANCE_ESSENTIAL);
    grid_add_bar_column(grid, app->weight);
    grid_add_column(grid, "share", NULL, true, IMPORTANCE_MEDIUM);
    for (size_t index = 0; index < ARRAY_SIZE(measures); index++)
        grid_add_result_column(grid, app->trace, measures[index],
                               measures[index] >= MEASURE_LATENCY ? IMPORTANCE_HIGH
                                                                  : IMPORTANCE_LOW);
}

/* NULL unless bins of that size are something that the machine knows. */
static const char *unit_name(const struct app *app, struct bins bins)
{
    if (bins.origin % bins.size != 0)
        return NULL;
    if (bins.size == app->page_size)
        return "page";
    return bins.size == app->line_size ? "cache line" : NULL;
}

static void run_query(struct app *app, struct view *view, const struct selection *selection)
{
    struct query query = {.key_count = 2,
                          .keys = {KEY_ADDRESS, KEY_OBJECT},
                          .bins = choose_bins(app, view, selection),
                          .find_sites = true};
    view->result = query_run(&query, app->trace, selection);
}

static void load(struct app *app, struct view *view, const struct selection *selection)
{
    bool fresh = !view_has_result(view);
    if (fresh)
        run_query(app, view, selection);
    result_sort(&view->result, view->heaviest_first ? app->weight : KEY_ADDRESS, view->reverse);

    add_columns(app, &view->grid);
    view->grid.marked_column = 1 + (view->heaviest_first ? view->grid.bar_column : 0);
    for (size_t item = 0; item < view->result.rows.count; item++)
        add_line(app, view, item);
    /* The lowest addresses are rarely the ones that matter. */
    if (fresh && !view->scope.object && view->position.cursor == 0)
        view->position.cursor = grid_longest_bar(&view->grid);

    struct bins bins = view->result.query.bins;
    const char *unit = unit_name(app, bins);
    view->summary = xasprintf("bin = %s%s%s", READABLE_INTEGER(VALUE_SIZE, bins.size),
                              unit ? " " : "", unit ? unit : "");
}

static void enter(struct app *app, struct view *view, size_t item)
{
    const struct row *row = &view->result.rows.items[item];
    if (!view->scope.object) {
        struct scope *scope =
            &app_push(app, &histogram_screen, xstrdup(row->place.object->name))->scope;
        scope->object = row->place.object;
        selection_require_same(&scope->selection, &app->trace->catalog, KEY_OBJECT, &row->place);
        return;
    }
    struct bins bins = view->result.query.bins;
    const char *unit = unit_name(app, bins);
    char *crumb =
        unit ? xasprintf("%s 0x%" PRIx64, unit, row->place.address) : label_of(app, view, row);
    bool within_line = bins.size <= app->line_size;
    struct scope *scope =
        &app_push(app, within_line ? &events_screen : &histogram_screen, crumb)->scope;
    scope->addresses = range_of(view, row);
    selection_require_range(&scope->selection, EAR_COLUMN_ADDRESS, scope->addresses);
}

static void sort(struct view *view)
{
    view->heaviest_first = !view->heaviest_first;
}

void histogram_set_bins(struct view *view, uint64_t count, uint64_t size)
{
    view->bin_count = count;
    view->bin_size = size;
    view_restart(view);
}

const struct screen histogram_screen = {.name = "Addresses",
                                        .load = load,
                                        .enter = enter,
                                        .sort = sort,
                                        .place = view_row_place,
                                        .legend = TOTALS_LEGEND};
