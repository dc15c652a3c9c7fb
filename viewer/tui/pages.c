/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The screens that are not about samples: the filters and the facts of the run. */
#include "viewer/tui/prompt.h"

static void load_filters(struct app *app, struct view *view, const struct selection *selection)
{
    (void)selection;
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
}

static void edit_filter(struct app *app, struct view *view, size_t item)
{
    (void)view;
    enum filter_kind kind = (enum filter_kind)item;
    if (filter_definitions[kind].argument)
        prompt_for_filter(app, kind);
    else
        app_set_filter(app, kind, app->filter->texts[kind] ? NULL : "");
}

const struct screen filters_screen = {.name = "Filters",
                                      .load = load_filters,
                                      .enter = edit_filter,
                                      .legend = "Filters apply to every screen."};

static void load_info(struct app *app, struct view *view, const struct selection *selection)
{
    (void)selection;
    struct grid *grid = &view->grid;
    sheet_add_facts(&grid->sheet, app->trace);
    grid->importance[0] = grid->importance[1] = IMPORTANCE_ESSENTIAL;
    while (grid->lines.count < grid->sheet.rows.count)
        LIST_ADD(grid->lines, (struct grid_line){0});
}

const struct screen info_screen = {.name = "Run info", .load = load_info};
