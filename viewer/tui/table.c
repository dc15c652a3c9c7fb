/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of `earview report`, with bars. */
#include "viewer/tui/rows.h"
#include "viewer/tui/zoom.h"

#define USUAL_TIME_BINS 32
#define CHIEF_MEASURES 2

static void read_rows(struct app *app, struct view *view, const struct selection *selection)
{
    view->query.find_sites = true;
    if (query_has_key(&view->query, KEY_TIME) && view->query.time_bins.size == 0)
        view->query.time_bins = time_axis_for(app->trace, selection,
                                              view->bin_count ? view->bin_count : USUAL_TIME_BINS)
                                    .bins;
    view->result = query_run(&view->query, app->trace, selection);
}

/* By a number among the keys, and otherwise by the weight. */
static enum column order_of(const struct view *view)
{
    if (query_has_column(&view->query, view->order))
        return view->order;
    return column_is_numeric(view->query.keys[0]) ? view->query.keys[0] : view->result.ranking;
}

static enum importance importance_of(const struct query *query, enum column column)
{
    if (query_has_key(query, column))
        return IMPORTANCE_ESSENTIAL;
    return column == DETAIL_ORIGIN || column == DETAIL_EXPRESSION ? IMPORTANCE_MEDIUM
                                                                  : IMPORTANCE_LOW;
}

static void arrange(struct app *app, struct view *view)
{
    struct result *result = &view->result;
    struct grid *grid = &view->grid;
    weigh(result, *view_weight(app, view));
    enum column weight = result->ranking;
    enum column order = order_of(view);
    result_sort(result, order, view->reverse);
    weigh(result, weight);

    enum column columns[COLUMN_COUNT];
    size_t count = query_key_columns(&view->query, columns);
    for (size_t index = 0; index < count; index++) {
        grid_add_result_column(grid, result, columns[index],
                               importance_of(&view->query, columns[index]));
        if (columns[index] == order)
            grid->marked_column = grid->sheet.column_count;
    }
    add_weight_columns(grid, result);
    add_measure_columns(grid, result, CHIEF_MEASURES, IMPORTANCE_HIGH);
    for (size_t index = 0; index < grid->measures.count; index++)
        if (grid->measures.items[index] == order)
            grid->marked_column = grid->sheet.column_count - grid->measures.count + index + 1;
    if (order == weight)
        grid->marked_column = grid->bar_column;

    for (size_t item = 0; item < MIN(result->rows.count, MOST_ROWS); item++) {
        const struct row *row = &result->rows.items[item];
        add_row_line(grid, result, row);
        for (size_t index = 0; index < count; index++)
            sheet_add_value(&grid->sheet, result_value(result, row, columns[index]));
        add_weight_cells(grid);
        add_measure_cells(grid);
    }
    add_rest_note(grid, result->rows.count);

    view->summary = xasprintf("by %s, sorted by %s", column_definitions[view->query.keys[0]].name,
                              measure_name(app->trace, order));
}

/* Steps through the weight, the measures' columns and the key. */
static void sort(struct app *app, struct view *view)
{
    (void)app;
    const struct measures *measures = &view->grid.measures;
    enum column current = order_of(view);
    enum column weight = view->result.ranking;
    size_t next = 0;
    for (size_t index = 0; index < measures->count && current != weight; index++)
        if (measures->items[index] == current)
            next = index + 1;
    next += next < measures->count && measures->items[next] == weight;
    if (current == view->query.keys[0])
        view->order = weight;
    else
        view->order = next < measures->count ? measures->items[next] : view->query.keys[0];
}

static bool can_group_by(const struct trace *trace, enum column key)
{
    if (key == KEY_RANK)
        return trace->catalog.processes.entries.count > 1;
    return key == KEY_OBJECT || trace->sample_columns & COLUMN_SET(column_definitions[key].source);
}

static void regroup(struct app *app, struct view *view, int key)
{
    enum column next = MIN(view->query.keys[0], FIRST_BINNED_KEY - 1);
    do
        next = (next + (key == 'v' ? 1 : FIRST_BINNED_KEY - 1)) % FIRST_BINNED_KEY;
    while (!can_group_by(app->trace, next));

    view->query = (struct query){.key_count = 1, .keys = {next}};
    view_restart(view);
}

static const struct binding bindings[] = {
    {{'v', 'V'}, regroup, "v", "group by", .help = "group by the next or the previous key"},
    {.action = NULL}};

const struct screen table_screen = {.name = "Table",
                                    .read = read_rows,
                                    .arrange = arrange,
                                    .enter = zoom_to_line,
                                    .sort = sort,
                                    .bindings = bindings};
