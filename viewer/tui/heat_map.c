/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Heat maps of address against time, and against thread. */
#include "viewer/query/readable.h"
#include "viewer/support/text.h"
#include "viewer/tui/address_rows.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/keys.h"
#include "viewer/tui/zoom.h"

#define MOST_CELLS 131072
#define FEWEST_AUTOMATIC_BINS 9
#define FEWEST_TIME_BINS 8
#define LABEL_WIDTH 31 /* with the margins */
#define CELLS_PER_LABEL 10
#define TIME_ZOOM 5 /* Enter keeps the cursor's time, and this many cells on either side */

struct heat_map {
    struct address_map map;
    struct time_axis axis;
    LIST(uint64_t) threads; /* in order */
    bool by_thread;
};

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void list_threads(struct heat_map *heat)
{
    for (size_t index = 0; index < heat->map.cells.rows.count; index++)
        LIST_ADD(heat->threads, heat->map.cells.rows.items[index].place.thread);
    LIST_SORT(heat->threads, compare_numbers);
    size_t kept = 0;
    for (size_t index = 0; index < heat->threads.count; index++)
        if (index == 0 || heat->threads.items[index] != heat->threads.items[kept - 1])
            heat->threads.items[kept++] = heat->threads.items[index];
    heat->threads.count = kept;
}

static void read_map(struct app *app, struct view *view, const struct selection *selection)
{
    struct heat_map *heat = view->data = xcalloc(1, sizeof *heat);
    heat->by_thread = view->other_axis;
    heat->axis =
        time_axis_for(app->trace, selection, (size_t)MAX(COLS - LABEL_WIDTH, FEWEST_TIME_BINS));
    size_t columns =
        heat->by_thread ? MAX(app->trace->catalog.threads.entries.count, 1) : heat->axis.count;
    struct bins bins =
        choose_bins(app, view, selection, MAX(frame_page_rows() + 3, FEWEST_AUTOMATIC_BINS),
                    MAX(MOST_CELLS / columns, FEWEST_AUTOMATIC_BINS));
    heat->map = address_map_read(app->trace, selection, bins, heat->by_thread ? NULL : &heat->axis);
    if (heat->by_thread)
        list_threads(heat);
}

static void release(void *data)
{
    struct heat_map *heat = data;
    address_map_free(&heat->map);
    free(heat->threads.items);
    free(heat);
}

static size_t column_count(const struct heat_map *heat)
{
    return heat->by_thread ? heat->threads.count : heat->axis.count;
}

/* Past the end for a cell that has no time. */
static size_t column_of(const struct heat_map *heat, const struct row *cell)
{
    if (!heat->by_thread)
        return (cell->place.time - heat->axis.bins.origin) / heat->axis.bins.size;
    const uint64_t *found = bsearch(&cell->place.thread, heat->threads.items, heat->threads.count,
                                    sizeof *found, compare_numbers);
    return (size_t)(found - heat->threads.items);
}

static uint64_t time_of(const struct heat_map *heat, size_t column)
{
    return heat->axis.bins.origin + column * heat->axis.bins.size;
}

static char *axis_label(const struct heat_map *heat, size_t column)
{
    if (heat->by_thread)
        return xstrdup(READABLE_INTEGER(VALUE_ID, heat->threads.items[column]));
    if (column % CELLS_PER_LABEL)
        return NULL;
    /* Far into a run, the times of neighbouring cells would read alike. */
    if (column > 0 && heat->axis.bins.origin > 10 * heat->axis.count * heat->axis.bins.size)
        return concat("+", READABLE_INTEGER(VALUE_NANOSECONDS, column * heat->axis.bins.size),
                      NULL);
    return xstrdup(READABLE_INTEGER(VALUE_NANOSECONDS, time_of(heat, column)));
}

static void add_line(struct app *app, struct view *view, const struct row *row)
{
    const struct heat_map *heat = view->data;
    const struct address_map *map = &heat->map;
    struct grid *grid = &view->grid;
    struct value share = result_value(&map->rows, row, MEASURE_SHARE);
    grid_add_line(grid, (struct grid_line){.bar = value_number(share),
                                           .place = &row->place,
                                           .result = &map->rows,
                                           .row = row});
    char *label = row_label(app, view, &map->rows, row);
    if (view->scope.object ? text_equal(label, row->place.object->name)
                           : row->place.object->id == 0)
        label = reconcat(label, READABLE_INTEGER(VALUE_ADDRESS, row->place.address), NULL);
    grid_add_own_cell(grid, label);
    sheet_add_text(&grid->sheet, NULL);
    sheet_add_value(&grid->sheet, share);

    struct map_cells cells = address_map_cells(map, row);
    for (const struct row *cell = cells.items; cell < cells.items + cells.count; cell++)
        if (column_of(heat, cell) < column_count(heat))
            grid_set_heat(grid, grid->lines.count - 1, column_of(heat, cell),
                          value_number(result_value(&map->cells, cell, MEASURE_SHARE)));
}

static void arrange(struct app *app, struct view *view)
{
    struct heat_map *heat = view->data;
    struct result *rows = &heat->map.rows;
    struct grid *grid = &view->grid;
    grid_add_column(grid, heat->by_thread ? "object \\ thread" : "object \\ time", NULL, false,
                    IMPORTANCE_ESSENTIAL);
    grid_add_strip_column(grid, column_count(heat));
    grid_add_column(grid, "share", NULL, true, IMPORTANCE_MEDIUM);
    for (size_t column = 0; column < column_count(heat); column++)
        grid->strip.labels.items[column] = axis_label(heat, column);

    result_sort(rows, KEY_ADDRESS, false);
    weigh(rows, *view_weight(app, view));
    weigh(&heat->map.cells, rows->ranking);
    grid_weigh_by(grid, rows);
    for (size_t index = 0; index < rows->rows.count; index++) {
        const struct row *row = &rows->rows.items[index];
        /* Between objects, the labels say enough. */
        if (index > 0 && row[-1].place.object->identity == row->place.object->identity)
            add_gap(view, rows, row - 1, row);
        add_line(app, view, row);
    }
    if (!view->position.placed)
        place_cursor_near(view, view->subject.address);
    for (size_t cell = 0; !view->position.placed && cell < grid->strip.heat.count; cell++)
        if (grid->strip.heat.items[cell] == grid->strip.hottest)
            view->position = (struct grid_position){.cursor = cell / grid->strip.length,
                                                    .cell = cell % grid->strip.length,
                                                    .placed = true};

    char *bins = describe_bins(app, rows->query.bins);
    view->summary = reconcat(
        bins, "cell = ", bins, " x ",
        heat->by_thread ? "1 thread" : READABLE_INTEGER(VALUE_NANOSECONDS, heat->axis.bins.size),
        NULL);
}

/* NULL if the cursor's cell is blank. */
static const struct row *cursor_cell(const struct view *view, const struct grid_line *line)
{
    const struct heat_map *heat = view->data;
    struct map_cells cells = address_map_cells(&heat->map, line->row);
    for (const struct row *cell = cells.items; cell < cells.items + cells.count; cell++)
        if (column_of(heat, cell) == view->position.cell)
            return cell;
    return NULL;
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    const struct heat_map *heat = view->data;
    size_t column = view->position.cell;
    char *label = row_label(app, view, line->result, line->row);
    details->title = heat->by_thread
                         ? concat(label, ", thread ",
                                  READABLE_INTEGER(VALUE_ID, heat->threads.items[column]), NULL)
                         : concat(label, " at ",
                                  READABLE_INTEGER(VALUE_NANOSECONDS, time_of(heat, column)), NULL);
    free(label);
    const struct row *cell = cursor_cell(view, line);
    if (cell)
        describe_line(
            &(struct grid_line){.place = &cell->place, .result = &heat->map.cells, .row = cell},
            details);
    else
        details_add(details, "no samples");
}

static void draw_legend(struct app *app, const struct view *view, struct pen pen)
{
    const struct result *result = view->grid.weighed;
    pen_print(&pen, STYLE_FAINT, "%s (%s): ", measure_name(app->trace, result->ranking),
              result_evidence(result, result->ranking));
    frame_draw_scale(&view->grid.strip, VALUE_PERCENT, pen);
}

/* Zooms in on both axes, but keeps all threads in sight. */
static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    const struct heat_map *heat = view->data;
    bool within_object = view->scope.object;
    zoom_to_bin(app, view, line->result, line->row);
    if (heat->by_thread || !within_object || app_view(app)->screen != view->screen)
        return;
    size_t column = view->position.cell;
    uint64_t start = time_of(heat, column - MIN(column, TIME_ZOOM));
    narrow_to_times(app_view(app),
                    (struct range){start, time_of(heat, column + TIME_ZOOM + 1) - 1});
}

static const struct binding bindings[] = {
    {{'x'}, switch_axis, "x", "time/thread", .help = "put time or threads across the screen"},
    ADDRESS_BINDINGS,
    {.action = NULL}};

const struct screen heat_map_screen = {.name = "Heat map",
                                       .read = read_map,
                                       .arrange = arrange,
                                       .release = release,
                                       .enter = enter,
                                       .describe = describe,
                                       .draw_legend = draw_legend,
                                       .shows_shape = true,
                                       .bindings = bindings};
