/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/app.h"

char *app_init(struct app *app, struct trace *trace, struct filter *filter)
{
    *app = (struct app){.trace = trace, .filter = filter};
    char *error = filter_compile(filter, trace, &app->filtered);
    if (error)
        return error;
    app->geometry = geometry_find(trace);
    app->weight = WEIGHT_COST;
    app->shape_weight = MEASURE_ACCESSES;
    app_push(app, &overview_screen, xstrdup("all"));
    return NULL;
}

void app_free(struct app *app)
{
    while (app->views.count > 0)
        app_pop(app);
    free(app->views.items);
    geometry_free(&app->geometry);
    selection_free(&app->filtered);
    free(app->search);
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
    view->order = COLUMN_COUNT;
    view->subject = place_unknown(&app->trace->catalog);
    LIST_ADD(app->views, view);
    return view;
}

void app_pop(struct app *app)
{
    struct view *view = app->views.items[--app->views.count];
    view_drop_parked(view);
    view_unload(view);
    selection_free(&view->scope.selection);
    free(view->crumb);
    free(view);
}

enum column *view_weight(struct app *app, struct view *view)
{
    if (view->own_weight)
        return &view->own_weight;
    return view->screen->shows_shape ? &app->shape_weight : &app->weight;
}

struct selection view_selection(const struct app *app, const struct view *view)
{
    struct selection selection = {0};
    selection_require_all(&selection, &view->scope.selection);
    selection_require_all(&selection, &app->filtered);
    return selection;
}

void view_rearrange(struct view *view)
{
    grid_free(&view->grid);
    free(view->summary);
    view->summary = NULL;
    view->state = MIN(view->state, VIEW_READ);
}

void view_unload(struct view *view)
{
    view_rearrange(view);
    result_free(&view->result);
    if (view->data)
        view->screen->release(view->data);
    view->data = NULL;
    view->state = VIEW_UNREAD;
}

void view_restart(struct view *view)
{
    view->position = (struct grid_position){0};
    view_unload(view);
}

void view_drop_parked(struct view *view)
{
    while (view->parked) {
        struct view *parked = view->parked;
        view->parked = parked->parked;
        view_unload(parked);
        free(parked);
    }
}

void view_invalidate(struct view *view)
{
    for (; view; view = view->parked)
        view_unload(view);
}

static struct view unpark(struct view *view, const struct screen *screen)
{
    struct view found = {.screen = screen,
                         .query = view->query,
                         .order = view->order,
                         .bin_count = view->bin_count,
                         .bin_size = view->bin_size,
                         .subject = view->subject};
    struct view **link = &view->parked;
    while (*link && (*link)->screen != screen)
        link = &(*link)->parked;
    if (*link) {
        found = **link;
        free(*link);
        *link = found.parked;
    }
    return found;
}

void view_show(struct view *view, const struct screen *screen)
{
    if (view->screen == screen)
        return;
    if (view->state == VIEW_STOPPED)
        view_unload(view);
    view_rearrange(view); /* its grid points into it */
    struct view next = unpark(view, screen);
    next.scope = view->scope;
    next.crumb = view->crumb;
    next.parked = xmemdup(view, sizeof *view, sizeof *view);
    *view = next;
}

void app_each_view(struct app *app, void (*visit)(struct view *view))
{
    for (size_t index = 0; index < app->views.count; index++)
        visit(app->views.items[index]);
}

void app_say(struct app *app, char *message)
{
    free(app->message);
    app->message = message;
}

const struct grid_line *view_line(const struct view *view)
{
    return view->screen->enter ? grid_cursor_line(&view->grid, &view->position) : NULL;
}
