/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/keys.h"

#include <limits.h>

#include "viewer/support/text.h"
#include "viewer/tui/filters.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/save.h"
#include "viewer/tui/search.h"
#include "viewer/tui/tabs.h"
#include "viewer/tui/zoom.h"

#define CONTROL_L 12
#define LONG_STEP 10

static void move_cursor(struct app *app, struct view *view, int key)
{
    (void)app;
    long lines = 1;
    if (key == KEY_PPAGE || key == KEY_NPAGE)
        lines = frame_page_rows();
    else if (key == KEY_HOME || key == KEY_END)
        lines = INT_MAX;
    bool up = key == KEY_UP || key == 'k' || key == KEY_PPAGE || key == KEY_HOME;
    lines = up ? -lines : lines;
    view->position.placed = true;
    if (view_line(view))
        grid_move(&view->grid, &view->position, lines);
    else
        view->position.cursor = (size_t)MAX((long)view->position.cursor + lines, 0);
}

static void move_along_strip(struct app *app, struct view *view, int key)
{
    (void)app;
    size_t cells = key == '<' || key == '>' ? LONG_STEP : 1;
    size_t *cell = &view->position.cell;
    *cell = key == KEY_LEFT || key == '<' ? *cell - MIN(*cell, cells) : *cell + cells;
    grid_move(&view->grid, &view->position, 0);
}

void switch_axis(struct app *app, struct view *view, int key)
{
    (void)app, (void)key;
    view->other_axis = !view->other_axis;
    view_restart(view);
}

static void go_to_heaviest(struct app *app, struct view *view, int key)
{
    (void)app, (void)key;
    grid_jump(&view->grid, &view->position, grid_longest_bar(&view->grid), frame_page_rows());
}

static void enter(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct grid_line *line = view_line(view);
    if (line)
        view->screen->enter(app, view, line);
}

static void go_back(struct app *app, struct view *view, int key)
{
    (void)key;
    if (app->views.count > 1) {
        app_pop(app);
    } else if (view->screen != &overview_screen) {
        view_show(view, &overview_screen);
    } else if (view->findings_pending && view->state == VIEW_ARRANGED) {
        view->findings_pending = false;
        view_rearrange(view);
    } else if (view->state != VIEW_STOPPED) {
        app_say(app, xstrdup("This is the top level. Press q to quit."));
    }
}

static void sort(struct app *app, struct view *view, int key)
{
    if (!view->screen->sort) {
        app_say(app, xstrdup("This screen has one order."));
        return;
    }
    if (key == 's')
        view->screen->sort(app, view);
    view->reverse = key != 's' && !view->reverse;
    view->position = (struct grid_position){.placed = true};
    if (view->screen == &events_screen)
        view_unload(view);
    view_rearrange(view);
}

static void reweigh(struct app *app, struct view *view, int key)
{
    const struct result *result = view->grid.weighed;
    if (!result)
        return;
    struct measures weights = weights_of(result);
    size_t index = 0;
    while (index + 1 < weights.count && weights.items[index] != result->ranking)
        index++;
    index += key == 'm' ? 1 : weights.count - 1;
    *view_weight(app, view) = weights.items[index % weights.count];
    app_each_view(app, view_rearrange);
}

static void reload(struct app *app, struct view *view, int key)
{
    (void)app;
    if (key == 'r')
        view_unload(view);
    clearok(stdscr, true);
}

static const struct binding *find_binding(const struct binding *list, int key)
{
    for (; key != 0 && list && list->action; list++)
        for (size_t slot = 0; slot < ARRAY_SIZE(list->keys); slot++)
            if (list->keys[slot] == key)
                return list;
    return NULL;
}

/* The key that opened a page also closes it. */
static void toggle_page(struct app *app, struct view *view, int key)
{
    const struct screen *page = find_binding(common_bindings, key)->page;
    if (view->screen == page)
        app_pop(app);
    else
        app_push(app, page, xstrdup(page->name));
}

static void quit(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    app->quit = true;
}

const struct binding common_bindings[] = {
    {{KEY_UP, KEY_DOWN, 'k', 'j'}, move_cursor, .help = "move"},
    {{KEY_PPAGE, KEY_NPAGE, KEY_HOME, KEY_END}, move_cursor, .help = "by a page, or to an end"},
    {{'\n', KEY_RIGHT}, enter, .help = "zoom in: object, page, cache line, events"},
    {{KEY_ESCAPE, KEY_BACKSPACE, KEY_LEFT}, go_back, .help = "go back; stop a long scan"},
    {{'1', '2', '3', '4', '5', '6', '7', '\t', KEY_BTAB},
     switch_tab,
     .help = "switch screen, keeping the zoom"},
    {{'f', '\\'},
     toggle_page,
     "f",
     "filter",
     .help = "see and change all filters",
     .page = &filters_screen},
    {{'F'}, clear_filters, .help = "turn all filters off"},
    {{'/'}, start_search, "/", "search", .help = "search this screen"},
    {{'n', 'N'}, repeat_search, .help = "find the next or the previous"},
    {{'P'}, save_view, "P", "save", .help = "save this screen as text"},
    {{'r', CONTROL_L}, reload, .help = "load this screen again; redraw it"},
    {{'C'},
     toggle_page,
     .help = "calls, time, counters and energy by region",
     .page = &calls_screen},
    {{'i'},
     toggle_page,
     "i",
     "run info",
     .help = "what was recorded, and how",
     .page = &info_screen},
    {{'?', 'h', KEY_F(1)}, toggle_page, .help = "this help", .page = &help_screen},
    {{'q'}, quit, .help = "quit"},
    {.action = NULL}};

const struct binding sample_bindings[] = {
    {{'m', 'M'},
     reweigh,
     "m",
     "weight",
     .help = "weigh by latency, misses, accesses, samples, ..."},
    {{'a'}, zoom_to_source, "a", "source", .help = "the source of the cursor's row"},
    {{'d'},
     zoom_to_cache_line,
     "d",
     "cache line",
     .help = "a hot cache line of that row, by thread"},
    {{'o'}, zoom_to_overview, .help = "an overview of that row"},
    {{'v', 'V'}, zoom_to_table, "v", "table", .help = "a table by object, line, field, core, ..."},
    {{'H'}, go_to_heaviest, .help = "go to the heaviest row"},
    {{'s', 'I'}, sort, .help = "sort by something else; reverse the order"},
    {{'t', 'c', '@'},
     ask_for_filter,
     "t",
     "thread",
     .help = "filter by thread, core or instruction"},
    {{'w'}, cycle_kinds, .help = "loads only, stores only, or both"},
    {.action = NULL}};

const struct binding strip_bindings[] = {
    {{KEY_LEFT, KEY_RIGHT, '<', '>'}, move_along_strip, .help = "move across, by 1 or 10 cells"},
    {.action = NULL}};

struct binding_lists {
    const struct binding *lists[4]; /* any can be NULL */
};

static struct binding_lists bindings_of(const struct view *view)
{
    return (struct binding_lists){{view->grid.strip_column ? strip_bindings : NULL,
                                   view->state == VIEW_ARRANGED ? view->screen->bindings : NULL,
                                   view->screen->read ? sample_bindings : NULL, common_bindings}};
}

void keys_handle(struct app *app, int key)
{
    struct view *view = app_view(app);
    /* Paragraphs are wrapped, and a heat map is binned, to fit the window. */
    if (key == KEY_RESIZE)
        app_each_view(app, view_rearrange);
    if (key == KEY_RESIZE && view->screen == &heat_map_screen)
        view_restart(view);
    struct binding_lists all = bindings_of(view);
    for (size_t index = 0; index < ARRAY_SIZE(all.lists); index++) {
        const struct binding *binding = find_binding(all.lists[index], key);
        if (binding) {
            binding->action(app, view, key);
            return;
        }
    }
}

static key_action *common_action(int key)
{
    const struct binding *binding = find_binding(common_bindings, key);
    return binding ? binding->action : NULL;
}

bool key_only_moves(int key)
{
    return common_action(key) == move_cursor;
}

bool key_leaves_view(int key)
{
    key_action *action = common_action(key);
    return action == go_back || action == switch_tab || action == toggle_page || action == quit;
}

/* Draws it only if it all fits. */
static bool draw_hint(struct pen *pen, const char *label, const char *hint)
{
    if (text_width(label) + text_width(hint) + 2 > pen->end - pen->x)
        return false;
    pen_print(pen, STYLE_ACCENT, " %s", label);
    pen_print(pen, STYLE_PLAIN, " %s", hint);
    pen->x++;
    return true;
}

static void draw_hints(const struct binding_lists *all, struct pen *pen)
{
    for (size_t index = 0; index < ARRAY_SIZE(all->lists); index++)
        for (const struct binding *binding = all->lists[index]; binding && binding->action;
             binding++)
            if (binding->hint && !draw_hint(pen, binding->label, binding->hint))
                return;
}

void keys_draw_hints(const struct app *app, struct pen pen)
{
    const struct view *view = app_view(app);
    int end = pen.end;
    pen.end = MAX(end - text_width("  ? help  q quit"), 0);
    if (view_line(view))
        draw_hint(&pen, "Enter", view->screen == &filters_screen ? "change" : "open");
    if (view->screen != &overview_screen || app->views.count > 1)
        draw_hint(&pen, "Esc", "back");
    struct binding_lists all = bindings_of(view);
    draw_hints(&all, &pen);
    pen.end = end;
    draw_hint(&pen, "?", "help");
    draw_hint(&pen, "q", "quit");
}
