/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The screens that are only read: the help, and the facts of the run. */
#include "viewer/tui/keys.h"
#include "viewer/tui/tabs.h"

static const char *name_of_key(int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {{KEY_UP, "Up"},       {KEY_DOWN, "Down"},  {KEY_LEFT, "Left"},
                 {KEY_RIGHT, "Right"}, {KEY_PPAGE, "PgUp"}, {KEY_NPAGE, "PgDn"},
                 {KEY_HOME, "Home"},   {KEY_END, "End"},    {KEY_BACKSPACE, "Backspace"},
                 {KEY_F(1), "F1"},     {KEY_ESCAPE, "Esc"}, {'\n', "Enter"},
                 {'\t', "Tab"},        {KEY_BTAB, "S-Tab"}};
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        if (names[index].key == key)
            return names[index].name;
    return keyname(key);
}

static void add_bindings(struct grid *grid, const char *heading, const struct binding *list)
{
    if (list)
        grid_add_note(grid, LINE_HEADING, xstrdup(heading));
    for (; list && list->action; list++) {
        char *names = xstrdup(name_of_key(list->keys[0]));
        for (size_t slot = 1; slot < ARRAY_SIZE(list->keys) && list->keys[slot]; slot++)
            names = reconcat(names, names, " ", name_of_key(list->keys[slot]), NULL);
        grid_add_line(grid, (struct grid_line){0});
        grid_add_own_cell(grid, names);
        sheet_add_text(&grid->sheet, list->help);
    }
}

static void arrange_help(struct app *app, struct view *view)
{
    static const char *const terms[][2] = {
        {"latency", "the wait for one access, not time lost"},
        {"traffic", "a bound on the bytes entering L1"},
        {"", "a stream is cheap in latency, but not in traffic"},
        {"weighted misses", "summed over the levels; a prefetched one counts 1/8"},
        {"line use", "the share of the fetched bytes that were used"},
        {"epoch", "the time between two barriers"},
        {"share", "of the weight that m chooses"}};
    struct grid *grid = &view->grid;
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);

    const struct screen *below = app->views.items[app->views.count - 2]->screen;
    add_bindings(grid, below->name, below->bindings);
    add_bindings(grid, "Everywhere", common_bindings);
    add_bindings(grid, "Wherever samples are shown", sample_bindings);
    add_bindings(grid, "On maps", strip_bindings);
    for (int tab = 0; tab <= TAB_COUNT; tab++) {
        const struct screen *screen = tab < TAB_COUNT ? tab_screen(app, tab) : &table_screen;
        if (screen != below)
            add_bindings(grid, screen->name, screen->bindings);
    }

    grid_add_note(grid, LINE_HEADING, xstrdup("Terms"));
    for (size_t index = 0; index < ARRAY_SIZE(terms); index++) {
        grid_add_line(grid, (struct grid_line){0});
        sheet_add_text(&grid->sheet, terms[index][0]);
        sheet_add_text(&grid->sheet, terms[index][1]);
    }
}

const struct screen help_screen = {.name = "Help", .arrange = arrange_help};

static void arrange_info(struct app *app, struct view *view)
{
    struct grid *grid = &view->grid;
    sheet_add_facts(&grid->sheet, app->trace);
    grid->importance[0] = grid->importance[1] = IMPORTANCE_ESSENTIAL;
    while (grid->lines.count < grid->sheet.rows.count)
        LIST_ADD(grid->lines, (struct grid_line){0});
}

const struct screen info_screen = {.name = "Run info", .arrange = arrange_info};
