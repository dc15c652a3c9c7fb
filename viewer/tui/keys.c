/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/keys.h"

#include <limits.h>

#include "viewer/support/text.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/histogram.h"
#include "viewer/tui/prompt.h"

const struct screen *const tabs[TAB_COUNT] = {&table_screen, &histogram_screen, &events_screen};

/* Sets of screens. */
enum {
    ON_TABLE = 1,
    ON_HISTOGRAM = 2,
    ON_EVENTS = 4,
    ON_FILTERS = 8,
    ON_PAGES = 16,
    ON_TABS = ON_TABLE | ON_HISTOGRAM | ON_EVENTS,
    ON_ALL = ON_TABS | ON_FILTERS | ON_PAGES
};

/* TAB_COUNT for a screen that is not a tab. */
static int tab_of(const struct screen *screen)
{
    int tab = 0;
    while (tab < TAB_COUNT && screen != tabs[tab])
        tab++;
    return tab;
}

static unsigned set_of(const struct screen *screen)
{
    if (tab_of(screen) < TAB_COUNT)
        return 1u << tab_of(screen);
    return screen == &filters_screen ? ON_FILTERS : ON_PAGES;
}

int current_tab(const struct app *app)
{
    size_t index = app->views.count - 1;
    while (tab_of(app->views.items[index]->screen) == TAB_COUNT)
        index--;
    return tab_of(app->views.items[index]->screen);
}

static void move_cursor(struct app *app, struct view *view, int key)
{
    (void)app;
    long lines = 1;
    if (key == KEY_PPAGE || key == KEY_NPAGE)
        lines = frame_page_rows();
    else if (key == KEY_HOME || key == KEY_END)
        lines = INT_MAX;
    bool up = key == KEY_UP || key == 'k' || key == KEY_PPAGE || key == KEY_HOME;
    grid_move(&view->grid, &view->position, up ? -lines : lines);
}

static void enter(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct grid_line *line = view_line(view);
    if (line)
        view->screen->enter(app, view, line->item);
}

static void go_back(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    if (app->views.count > 1)
        app_pop(app);
    else
        app_say(app, xstrdup("This is the top level. Press q to quit."));
}

static void switch_tab(struct app *app, struct view *view, int key)
{
    int tab = key == '\t' ? (current_tab(app) + 1) % TAB_COUNT : key - '1';
    while (tab_of(view->screen) == TAB_COUNT) {
        app_pop(app);
        view = app_view(app);
    }
    if (view->screen == tabs[tab])
        return;
    view->screen = tabs[tab];
    view->reverse = false;
    view_restart(view);
}

static void regroup(struct app *app, struct view *view, int key)
{
    static const enum column keys[] = {KEY_OBJECT, KEY_LINE,  KEY_INSTRUCTION, KEY_FUNCTION,
                                       KEY_THREAD, KEY_CORE,  KEY_REGION,      KEY_FIELD,
                                       KEY_MEMORY, KEY_MODULE};
    (void)app;
    size_t index = 0;
    while (index + 1 < ARRAY_SIZE(keys) && keys[index] != view->query.keys[0])
        index++;
    index += key == 'v' ? 1 : ARRAY_SIZE(keys) - 1;
    view->query = (struct query){.key_count = 1, .keys = {keys[index % ARRAY_SIZE(keys)]}};
    view_restart(view);
}

static void sort(struct app *app, struct view *view, int key)
{
    (void)app;
    if (key == 's')
        view->screen->sort(view);
    view->reverse = key != 's' && !view->reverse;
    view->position = (struct grid_position){0};
    view_rearrange(view);
}

static void scale_bins(struct app *app, struct view *view, int key)
{
    (void)app;
    uint64_t size = view->result.query.bins.size;
    histogram_set_bins(view, 0, key == '-' ? MAX(size / 2, 1) : 2 * MIN(size, UINT64_MAX / 2));
}

static void ask_for_bins(struct app *app, struct view *view, int key)
{
    bool by_count = key == 'b';
    char *text = prompt(app, by_count ? "number of bins" : "bin size",
                        by_count ? "Such as 10 or 200. Empty: automatic."
                                 : "Such as 64, 4K or 2M. Empty: automatic.",
                        NULL);
    if (!text)
        return;
    uint64_t number = 0;
    if (*text && (!(by_count ? parse_number : parse_size)(text, &number) || number == 0))
        app_say(app, xasprintf("'%s' is not a %s from 1 up", text, by_count ? "number" : "size"));
    else
        histogram_set_bins(view, by_count ? number : 0, by_count ? 0 : number);
    free(text);
}

static void reweigh(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    static const enum column next[COLUMN_COUNT] = {[MEASURE_ACCESSES] = MEASURE_SAMPLES,
                                                   [MEASURE_SAMPLES] = MEASURE_LATENCY_SHARE,
                                                   [MEASURE_LATENCY_SHARE] = MEASURE_TRAFFIC,
                                                   [MEASURE_TRAFFIC] = MEASURE_ACCESSES};
    app->weight = next[app->weight];
    app_each_view(app, view_rearrange);
}

static void ask_for_filter(struct app *app, struct view *view, int key)
{
    (void)view;
    if (key == '@')
        prompt_for_filter(app, FILTER_INSTRUCTION);
    else
        prompt_for_filter(app, key == 't' ? FILTER_THREAD : FILTER_CORE);
}

static void cycle_kinds(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    char *const *texts = app->filter->texts;
    if (texts[FILTER_STORES])
        app_set_filter(app, FILTER_STORES, NULL);
    else
        app_set_filter(app, texts[FILTER_LOADS] ? FILTER_STORES : FILTER_LOADS, "");
}

static void clear_filters(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    filter_clear(app->filter);
    selection_free(&app->filtered);
    app_each_view(app, view_unload);
}

/* The key that opened a page also closes it. */
static void toggle_page(struct app *app, struct view *view, int key)
{
    const struct screen *page = key == 'i' ? &info_screen : &help_screen;
    if (key == 'f' || key == '\\')
        page = &filters_screen;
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

static const struct binding {
    int keys[4];
    void (*action)(struct app *app, struct view *view, int key);
    unsigned screens;
    const char *label, *hint; /* on the bottom row, if there is a hint */
    const char *help;
} bindings[] = {
    {{KEY_UP, KEY_DOWN, 'k', 'j'}, move_cursor, ON_ALL, NULL, NULL, "move"},
    {{KEY_PPAGE, KEY_NPAGE, KEY_HOME, KEY_END},
     move_cursor,
     ON_ALL,
     NULL,
     NULL,
     "move by a page, or to an end"},
    {{'\n', KEY_RIGHT},
     enter,
     ON_TABS,
     "Enter",
     "zoom",
     "zoom in: object, page, cache line, events, one event"},
    {{'\n'}, enter, ON_FILTERS, "Enter", "change", NULL},
    {{KEY_ESCAPE, KEY_BACKSPACE, KEY_LEFT}, go_back, ON_ALL, "Esc", "back", "go back"},
    {{'1', '2', '3', '\t'}, switch_tab, ON_ALL, NULL, NULL, "switch screen, keeping the zoom"},
    {{'v', 'V'},
     regroup,
     ON_TABLE,
     "v",
     "group by",
     "Objects: group by line, instruction, thread, ..."},
    {{'+', '-', '='},
     scale_bins,
     ON_HISTOGRAM,
     "+ - b",
     "bins",
     "Addresses: double or halve the bin size"},
    {{'b', 'B'},
     ask_for_bins,
     ON_HISTOGRAM,
     NULL,
     NULL,
     "Addresses: type the number of bins, or their size"},
    {{'m'},
     reweigh,
     ON_HISTOGRAM,
     "m",
     "bars",
     "Addresses: bars show accesses, samples, latency, traffic"},
    {{'f', '\\'}, toggle_page, ON_ALL, "f", "filter", "see and change all filters"},
    {{'s', 'I'}, sort, ON_TABS, "s", "sort", "sort by something else; reverse the order"},
    {{'t'}, ask_for_filter, ON_TABS, "t", "thread", "filter by thread"},
    {{'c'}, ask_for_filter, ON_TABS, "c", "core", "filter by core"},
    {{'@'},
     ask_for_filter,
     ON_TABS,
     "@",
     "instruction",
     "filter by instruction; offers that of the cursor's row"},
    {{'w'}, cycle_kinds, ON_TABS, NULL, NULL, "loads only, stores only, or both"},
    {{'F'}, clear_filters, ON_TABS | ON_FILTERS, "F", "clear filters", "turn all filters off"},
    {{'i'}, toggle_page, ON_ALL, "i", "run info", "what was recorded, and how"},
    {{'?', 'h', KEY_F(1)}, toggle_page, ON_ALL, "?", "help", "this help"},
    {{'q'}, quit, ON_ALL, "q", "quit", "quit"},
};

/* The last bindings' hints are always shown. */
#define FIXED_HINTS 2

void keys_handle(struct app *app, int key)
{
    struct view *view = app_view(app);
    for (size_t index = 0; key != 0 && index < ARRAY_SIZE(bindings); index++) {
        const struct binding *binding = &bindings[index];
        for (size_t slot = 0; slot < ARRAY_SIZE(binding->keys); slot++) {
            if (binding->keys[slot] == key && binding->screens & set_of(view->screen)) {
                binding->action(app, view, key);
                return;
            }
        }
    }
}

static int hint_width(const struct binding *binding)
{
    return text_width(binding->label) + text_width(binding->hint) + 3;
}

void keys_draw_hints(const struct screen *screen, struct pen pen)
{
    const size_t first_fixed = ARRAY_SIZE(bindings) - FIXED_HINTS;
    int room = pen.end - pen.x + 1;
    for (size_t index = first_fixed; index < ARRAY_SIZE(bindings); index++)
        room -= hint_width(&bindings[index]);

    for (size_t index = 0; index < ARRAY_SIZE(bindings); index++) {
        const struct binding *binding = &bindings[index];
        if (!binding->hint || !(binding->screens & set_of(screen)))
            continue;
        room -= hint_width(binding);
        if (room < 0 && index < first_fixed)
            continue;
        pen_take(&pen, 1);
        pen_write(&pen, STYLE_ACCENT, binding->label);
        pen_take(&pen, 1);
        pen_write(&pen, STYLE_PLAIN, binding->hint);
        pen_take(&pen, 1);
    }
}

static const char *name_of_key(int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {{KEY_UP, "Up"},       {KEY_DOWN, "Down"},  {KEY_LEFT, "Left"},
                 {KEY_RIGHT, "Right"}, {KEY_PPAGE, "PgUp"}, {KEY_NPAGE, "PgDn"},
                 {KEY_HOME, "Home"},   {KEY_END, "End"},    {KEY_BACKSPACE, "Backspace"},
                 {KEY_F(1), "F1"},     {KEY_ESCAPE, "Esc"}, {'\n', "Enter"},
                 {'\t', "Tab"}};
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        if (names[index].key == key)
            return names[index].name;
    return keyname(key);
}

static void load_help(struct app *app, struct view *view, const struct selection *selection)
{
    (void)app, (void)selection;
    struct grid *grid = &view->grid;
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    for (size_t index = 0; index < ARRAY_SIZE(bindings); index++) {
        const struct binding *binding = &bindings[index];
        if (!binding->help)
            continue;
        char *names = xstrdup(name_of_key(binding->keys[0]));
        for (size_t slot = 1; slot < ARRAY_SIZE(binding->keys) && binding->keys[slot]; slot++)
            names = reconcat(names, names, " ", name_of_key(binding->keys[slot]), NULL);
        grid_add_line(grid, (struct grid_line){0});
        sheet_add_text(&grid->sheet, names);
        sheet_add_text(&grid->sheet, binding->help);
        free(names);
    }
}

const struct screen help_screen = {
    .name = "Help",
    .load = load_help,
    .legend = "Traffic bounds the bytes entering L1: a stream is cheap in latency, not there."};
