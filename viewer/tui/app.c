/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/app.h"

/* Zoom levels need some sizes, even if the trace has none or gives nonsense. */
#define USUAL_LINE_SIZE 64
#define USUAL_PAGE_SIZE 4096
#define LARGEST_PAGE_SIZE (1u << 30)

static uint64_t size_setting(const struct trace *trace, const char *name, uint64_t usual)
{
    uint64_t size = catalog_number(&trace->catalog, name);
    return size > 0 && size <= LARGEST_PAGE_SIZE ? size : usual;
}

char *app_init(struct app *app, struct trace *trace, struct filter *filter)
{
    *app = (struct app){.trace = trace,
                        .filter = filter,
                        .line_size = size_setting(trace, "line_size", USUAL_LINE_SIZE),
                        .page_size = size_setting(trace, "page_size", USUAL_PAGE_SIZE),
                        .weight = MEASURE_ACCESSES};
    char *error = filter_compile(filter, trace, &app->filtered);
    if (error)
        return error;
    app->elements = elements_find(trace);
    app_push(app, &table_screen, xstrdup("all"));
    return NULL;
}

void app_free(struct app *app)
{
    while (app->views.count > 0)
        app_pop(app);
    free(app->views.items);
    elements_free(app->elements);
    selection_free(&app->filtered);
    free(app->message);
}

struct view *app_view(const struct app *app)
{
    return app->views.items[app->views.count - 1];
}

struct view *app_push(struct app *app, const struct screen *screen, char *crumb)
{
    struct view *view = xcalloc(1, sizeof *view);
    view->screen = screen;
    view->crumb = crumb;
    view->scope.addresses = WHOLE_RANGE;
    if (app->views.count > 0) {
        const struct scope *below = &app_view(app)->scope;
        view->scope = (struct scope){.object = below->object, .addresses = below->addresses};
        selection_require_all(&view->scope.selection, &below->selection);
    }
    view->query = (struct query){.key_count = 1, .keys = {KEY_OBJECT}};
    view->table_order = COLUMN_COUNT;
    LIST_ADD(app->views, view);
    return view;
}

void app_pop(struct app *app)
{
    struct view *view = app->views.items[--app->views.count];
    view_unload(view);
    selection_free(&view->scope.selection);
    free(view->crumb);
    free(view);
}

void app_load(struct app *app)
{
    struct view *view = app_view(app);
    if (view->loaded)
        return;
    struct selection selection = {0};
    selection_require_all(&selection, &view->scope.selection);
    selection_require_all(&selection, &app->filtered);
    view->screen->load(app, view, &selection);
    selection_free(&selection);
    view->loaded = true;
    grid_move(&view->grid, &view->position, 0);
}

void view_rearrange(struct view *view)
{
    grid_free(&view->grid);
    free(view->events.kept.items);
    view->events = (struct events){0};
    free(view->summary);
    view->summary = NULL;
    view->loaded = false;
}

void view_unload(struct view *view)
{
    view_rearrange(view);
    result_free(&view->result);
}

void view_restart(struct view *view)
{
    view->position = (struct grid_position){0};
    view_unload(view);
}

bool view_has_result(const struct view *view)
{
    return view->result.query.key_count > 0;
}

void app_each_view(struct app *app, void (*visit)(struct view *view))
{
    for (size_t index = 0; index < app->views.count; index++)
        visit(app->views.items[index]);
}

void app_set_filter(struct app *app, enum filter_kind kind, const char *text)
{
    if (text && (kind == FILTER_LOADS || kind == FILTER_STORES))
        filter_set(app->filter, kind == FILTER_LOADS ? FILTER_STORES : FILTER_LOADS, NULL);
    char *before = app->filter->texts[kind];
    app->filter->texts[kind] = NULL;
    filter_set(app->filter, kind, text);

    struct selection selection;
    char *error = filter_compile(app->filter, app->trace, &selection);
    if (error) {
        filter_set(app->filter, kind, before);
        app_say(app, error);
    } else {
        selection_free(&app->filtered);
        app->filtered = selection;
        app_each_view(app, view_unload);
    }
    free(before);
}

void app_say(struct app *app, char *message)
{
    free(app->message);
    app->message = message;
}

const struct grid_line *view_line(const struct view *view)
{
    size_t cursor = view->position.cursor;
    return cursor < view->grid.lines.count ? &view->grid.lines.items[cursor] : NULL;
}

const struct place *view_place(const struct view *view)
{
    const struct grid_line *line = view_line(view);
    return line && view->screen->place ? view->screen->place(view, line->item) : NULL;
}

const struct place *view_row_place(const struct view *view, size_t item)
{
    return &view->result.rows.items[item].place;
}

void view_add_row(struct view *view, size_t item, enum column measure)
{
    const struct row *row = &view->result.rows.items[item];
    grid_add_line(&view->grid,
                  (struct grid_line){.item = item,
                                     .bar = value_number(result_value(&view->result, row, measure)),
                                     .store_share = row->totals.stores / row->totals.accesses});
}
