/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table screen: the report of `earview report`, with bars. It opens as the list of objects. */
#include "viewer/report/readable.h"
#include "viewer/tui/app.h"

/* Bounds the memory that a table takes on the screen. */
#define MAX_LINES 100000

static enum importance importance_of(const struct query *query, enum column column)
{
    if (query_has_key(query, column))
        return IMPORTANCE_ESSENTIAL;
    switch (column) {
    case MEASURE_LATENCY:
    case MEASURE_LATENCY_SHARE:
    case MEASURE_TRAFFIC:
        return IMPORTANCE_HIGH;
    case MEASURE_ACCESSES:
    case DETAIL_ORIGIN:
    case DETAIL_EXPRESSION:
        return IMPORTANCE_MEDIUM;
    default:
        return IMPORTANCE_LOW;
    }
}

static enum column order_of(const struct view *view)
{
    return query_has_column(&view->query, view->table_order) ? view->table_order
                                                             : result_natural_order(&view->result);
}

static void add_lines(struct view *view, const enum column *columns, size_t count,
                      enum column bar_measure)
{
    const struct result *result = &view->result;
    for (size_t item = 0; item < MIN(result->rows.count, MAX_LINES); item++) {
        view_add_row(view, item, bar_measure);
        for (size_t index = 0; index < count; index++) {
            if (columns[index] == FIRST_MEASURE)
                sheet_add_text(&view->grid.sheet, NULL);
            sheet_add_value(&view->grid.sheet,
                            result_value(result, &result->rows.items[item], columns[index]));
        }
    }
}

static void load(struct app *app, struct view *view, const struct selection *selection)
{
    view->query.find_sites = true;
    if (!view_has_result(view))
        view->result = query_run(&view->query, app->trace, selection);
    enum column order = order_of(view);
    result_sort(&view->result, order, view->reverse);
    enum column bar_measure = order >= FIRST_MEASURE ? order : MEASURE_ACCESSES;

    struct grid *grid = &view->grid;
    enum column columns[COLUMN_COUNT];
    size_t count = query_columns(&view->query, columns);
    for (size_t index = 0; index < count; index++) {
        enum column column = columns[index];
        if (column == FIRST_MEASURE)
            grid_add_bar_column(grid, bar_measure);
        grid_add_result_column(grid, app->trace, column, importance_of(&view->query, column));
        if (column == order)
            grid->marked_column = grid->sheet.column_count;
    }
    add_lines(view, columns, count, bar_measure);
    view->summary = xasprintf("by %s, sorted by %s", column_definitions[view->query.keys[0]].name,
                              column_definitions[order].name);
}

static void enter(struct app *app, struct view *view, size_t item)
{
    const struct place *place = view_row_place(view, item);
    struct view *next = app_push(app, &histogram_screen, NULL);
    for (size_t index = 0; index < view->query.key_count; index++) {
        enum column key = view->query.keys[index];
        selection_require_same(&next->scope.selection, &app->trace->catalog, key, place);
        struct value value = place_value(place, key);
        bool speaks_for_itself = value.kind == VALUE_TEXT;
        next->crumb = reconcat(next->crumb, index ? next->crumb : "", index ? ", " : "",
                               speaks_for_itself ? "" : column_definitions[key].name,
                               speaks_for_itself ? "" : " ", READABLE(value), NULL);
        if (key == KEY_OBJECT)
            next->scope.object = place->object;
    }
}

static void sort(struct view *view)
{
    const enum column orders[] = {MEASURE_LATENCY_SHARE, MEASURE_ACCESSES, MEASURE_TRAFFIC,
                                  MEASURE_LATENCY,       MEASURE_SAMPLES,  view->query.keys[0]};
    enum column current = order_of(view);
    view->table_order = orders[0];
    for (size_t index = 0; index + 1 < ARRAY_SIZE(orders); index++)
        if (orders[index] == current)
            view->table_order = orders[index + 1];
}

const struct screen table_screen = {.name = "Objects",
                                    .load = load,
                                    .enter = enter,
                                    .sort = sort,
                                    .place = view_row_place,
                                    .legend = TOTALS_LEGEND};
