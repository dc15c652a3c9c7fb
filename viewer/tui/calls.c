/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The call graph of the regions, with their time, counters and energy. */
#include "viewer/report/calls.h"
#include "viewer/tui/keys.h"

static size_t known_figures(const struct profile *profile, enum figure *figures)
{
    size_t count = 0;
    for (enum figure figure = 0; figure < profile->figure_count; figure++)
        if (profile_knows(profile, figure))
            figures[count++] = figure;
    return count;
}

static void add_table(struct view *view, const struct profile *profile)
{
    struct grid *grid = &view->grid;
    enum figure figures[MOST_FIGURES];
    size_t count = known_figures(profile, figures);
    size_t first = count ? view->first_figure % count : 0;
    grid_add_column(grid, "region", NULL, false, IMPORTANCE_ESSENTIAL);
    if (view->other_axis)
        grid_add_column(grid, "thread", NULL, true, IMPORTANCE_ESSENTIAL);
    for (size_t index = first; index < count; index++) {
        char *title = figure_title(profile, figures[index]);
        grid_add_column(grid, title, profile_evidence(profile, NULL, figures[index]), true,
                        index < first + 2 ? IMPORTANCE_ESSENTIAL : IMPORTANCE_LOW);
        free(title);
    }
    for (const struct profile_row *row = profile->rows.items;
         row < profile->rows.items + profile->rows.count; row++) {
        grid_add_line(grid, (struct grid_line){0});
        grid_add_own_cell(grid, indented_name(row));
        if (view->other_axis)
            sheet_add_value(&grid->sheet, integer_value(VALUE_ID, row->thread));
        for (size_t index = first; index < count; index++)
            sheet_add_value(&grid->sheet, profile_value(row, figures[index]));
    }
}

static void add_note(struct view *view, const struct profile *profile, bool is_filtered)
{
    bool has_energy = false;
    for (enum figure figure = FIGURE_ENERGY; figure < FIGURE_POWER; figure++)
        has_energy |= profile_knows(profile, figure);
    grid_add_paragraph(
        &view->grid, LINE_NOTE,
        concat(is_filtered ? "" : "Unfiltered: these know only regions, threads and ranks. ",
               "All but self_time include nested regions.",
               has_energy || view->other_axis ? "" : " No energy is known; see earview doctor.",
               NULL));
}

static void arrange(struct app *app, struct view *view)
{
    bool is_filtered = profile_answers(app->trace, &app->filtered);
    struct profile profile =
        profile_find(app->trace, is_filtered ? &app->filtered : &(struct selection){0},
                     (struct profile_query){PROFILE_PATHS, view->other_axis, .meter = app->meter});
    if (profile.rows.count > 0) {
        add_table(view, &profile);
        add_note(view, &profile, is_filtered);
    } else {
        grid_add_paragraph(&view->grid, LINE_NOTE,
                           xstrdup("No calls: no such region ran, or the trace was imported."));
    }
    profile_free(&profile);
}

static void change(struct app *app, struct view *view, int key)
{
    (void)app;
    if (key == 'x')
        view->other_axis = !view->other_axis;
    else if (key == '>' || view->first_figure > 0)
        view->first_figure = key == '>' ? view->first_figure + 1 : view->first_figure - 1;
    view_rearrange(view);
}

static const struct binding bindings[] = {
    {{'x'}, change, "x", "threads", .help = "a row for each thread, or for all together"},
    {{'<', '>'}, change, "< >", "columns", .help = "move the columns left or right"},
    {.action = NULL}};

const struct screen calls_screen = {.name = "Calls", .arrange = arrange, .bindings = bindings};
