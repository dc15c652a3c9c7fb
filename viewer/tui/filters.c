/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/filters.h"

#include "viewer/query/readable.h"
#include "viewer/tui/loading.h"
#include "viewer/tui/prompt.h"

/* NULL turns the filter off. If the text is bad, says so and changes nothing. */
static void set_filter(struct app *app, enum filter_kind kind, const char *text)
{
    if (text && (kind == FILTER_LOADS || kind == FILTER_STORES))
        filter_set(app->filter, kind == FILTER_LOADS ? FILTER_STORES : FILTER_LOADS, NULL);
    char *before = app->filter->texts[kind];
    app->filter->texts[kind] = NULL;
    filter_set(app->filter, kind, text);

    struct selection selection;
    struct watch watch = {.app = app, .activity = "Checking the filter"};
    watch_begin(&watch);
    char *error = filter_compile(app->filter, app->trace, &selection);
    if (!watch_end(&watch))
        error = reconcat(error, "Stopped; the filter is as it was.", NULL);
    if (error) {
        selection_free(&selection);
        filter_set(app->filter, kind, before);
        app_say(app, error);
    } else {
        selection_free(&app->filtered);
        app->filtered = selection;
        app_each_view(app, view_invalidate);
    }
    free(before);
}

/* Offers the present value, or else that of the cursor's row. */
static void prompt_for_filter(struct app *app, enum filter_kind kind)
{
    const struct filter_definition *definition = &filter_definitions[kind];
    const struct grid_line *line = view_line(app_view(app));
    struct value offered = text_value(app->filter->texts[kind]);
    if (!offered.text && line && line->place)
        offered = place_value(line->place, column_named(definition->name));

    char *hint = xasprintf("Keep %s. Empty: all.", definition->help);
    char *text = prompt(app, definition->name, hint,
                        offered.kind == VALUE_UNKNOWN ? NULL : READABLE(offered));
    if (text)
        set_filter(app, kind, *text ? text : NULL);
    free(text);
    free(hint);
}

void ask_for_filter(struct app *app, struct view *view, int key)
{
    (void)view;
    if (key == '@')
        prompt_for_filter(app, FILTER_INSTRUCTION);
    else
        prompt_for_filter(app, key == 't' ? FILTER_THREAD : FILTER_CORE);
}

void cycle_kinds(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    char *const *texts = app->filter->texts;
    if (texts[FILTER_STORES])
        set_filter(app, FILTER_STORES, NULL);
    else
        set_filter(app, texts[FILTER_LOADS] ? FILTER_STORES : FILTER_LOADS, "");
}

void clear_filters(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    filter_clear(app->filter);
    selection_free(&app->filtered);
    app_each_view(app, view_invalidate);
}

static void arrange(struct app *app, struct view *view)
{
    struct grid *grid = &view->grid;
    grid_add_column(grid, "filter", NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, "value", NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, "keeps", NULL, false, IMPORTANCE_LOW);
    for (enum filter_kind kind = 0; kind < FILTER_COUNT; kind++) {
        const char *text = app->filter->texts[kind];
        grid_add_line(grid, (struct grid_line){.item = kind});
        sheet_add_text(&grid->sheet, filter_definitions[kind].name);
        sheet_add_value(&grid->sheet, text_value(text && !*text ? "on" : text));
        sheet_add_text(&grid->sheet, filter_definitions[kind].help);
    }
    view->summary = xstrdup("for every screen");
}

static void edit(struct app *app, struct view *view, const struct grid_line *line)
{
    (void)view;
    enum filter_kind kind = (enum filter_kind)line->item;
    if (filter_definitions[kind].argument)
        prompt_for_filter(app, kind);
    else
        set_filter(app, kind, app->filter->texts[kind] ? NULL : "");
}

const struct screen filters_screen = {.name = "Filters", .arrange = arrange, .enter = edit};
