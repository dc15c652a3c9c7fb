/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/frame.h"

#include <math.h>

#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"
#include "viewer/support/text.h"
#include "viewer/tui/grid_draw.h"
#include "viewer/tui/keys.h"
#include "viewer/tui/tabs.h"

#define TOP_ROWS 2
#define BOTTOM_ROWS 2
#define DETAIL_ROWS 3
#define MOST_OTHER_ROWS 3 /* the filters, and a grid's titles */
#define PROGRESS_WIDTH 30

/* A lower window shows only the grid; a lower one than the second has no details. */
#define HEIGHT_FOR_FRAME 7
#define HEIGHT_FOR_DETAILS 16

/* A narrow window names only the tab that it shows. */
static void draw_tabs(const struct app *app)
{
    int width = -1;
    for (int tab = 0; tab < TAB_COUNT; tab++)
        width += text_width(tab_screen(app, tab)->name) + text_width("[1 ]");
    struct pen pen = pen_for_row(0);
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        const char *name = tab_screen(app, tab)->name;
        if (tab == current_tab(app))
            pen_print(&pen, STYLE_ACCENT, "[%d %s]", tab + 1, name);
        else if (width < COLS)
            pen_print(&pen, STYLE_PLAIN, " %d %s ", tab + 1, name);
        else
            pen_print(&pen, STYLE_PLAIN, " %d ", tab + 1);
    }
    pen.end--;
    pen_take(&pen, 1);
    pen_write_right(&pen, STYLE_STRONG, program_name(app->trace));
}

/* Leaves out the first steps of a path that is too long. */
static void draw_path(const struct app *app, int y)
{
    static const char separator[] = " > ";
    struct pen pen = pen_for_row(y);
    pen_take(&pen, 1);
    pen.end--;
    if (!trace_is_complete(app->trace))
        pen_write_right(&pen, STYLE_ALERT, " (incomplete)");

    size_t first = app->views.count - 1;
    int width = text_width(app_view(app)->crumb) + text_width(separator) + 1;
    const char *summary = app_view(app)->summary;
    if (summary && width + text_width(summary) <= pen.end) {
        pen_write_right(&pen, STYLE_PLAIN, summary);
        pen.end--;
    }
    for (; first > 0; first--) {
        width += text_width(app->views.items[first - 1]->crumb) + text_width(separator);
        if (width > pen.end - pen.x)
            break;
    }
    if (first > 0)
        pen_write(&pen, STYLE_FAINT, glyph(GLYPH_CUT));
    for (size_t index = first; index < app->views.count; index++) {
        if (index > 0)
            pen_write(&pen, STYLE_FAINT, separator);
        pen_write(&pen, STYLE_STRONG, app->views.items[index]->crumb);
    }
}

/* Returns the rows that it took. */
static int draw_filters(const struct app *app, int y)
{
    char *filters = filter_describe(app->filter);
    if (!filters)
        return 0;
    struct pen pen = pen_for_row(y);
    pen_write_right(&pen, STYLE_FAINT, " F clears ");
    pen_print(&pen, STYLE_ACCENT, " Filter: %s", filters);
    free(filters);
    return 1;
}

void frame_draw_evidence(const struct app *app, const struct view *view, struct pen pen)
{
    char *text = grid_describe_evidence(&view->grid, app->trace);
    pen_write(&pen, STYLE_FAINT, text);
    free(text);
}

void frame_draw_scale(const struct strip *strip, enum value_kind kind, struct pen pen)
{
    for (int level = 0; level < HEAT_LEVELS; level++) {
        double least = strip_threshold(strip, level);
        pen_heat(pen_take(&pen, 1), level);
        if (level == 0)
            pen_write(&pen, STYLE_FAINT, " any  ");
        else if (kind == VALUE_PERCENT)
            pen_print(&pen, STYLE_FAINT, " %.2g%%+  ", least);
        else
            pen_print(&pen, STYLE_FAINT, " %s+  ", READABLE(real_value(kind, ceil(least))));
    }
}

/* Whether a merge left out samples that the view would show. */
static bool lacks_samples(const struct app *app, const struct view *view)
{
    const struct result *result = view->grid.weighed;
    return app->trace->summarized > 0 && view->screen->read && view->screen != &curve_screen &&
           (result ? result->partial : view->screen != &sharing_screen || !app->trace->counted);
}

static void draw_bottom(struct app *app)
{
    const struct view *view = app_view(app);
    struct pen pen = pen_for_row(LINES - 2);
    pen_take(&pen, 1);
    if (app->message)
        pen_write(&pen, STYLE_ALERT, app->message);
    else if (app->hint)
        pen_write(&pen, STYLE_PLAIN, app->hint);
    else if (lacks_samples(app, view))
        pen_write(&pen, STYLE_ALERT,
                  "Incomplete: a merge with --summary-only left out the samples.");
    else if (view->screen->legend)
        pen_write(&pen, STYLE_FAINT, view->screen->legend);
    else if (view->screen->draw_legend && view->grid.lines.count > 0)
        view->screen->draw_legend(app, view, pen);
    else
        frame_draw_evidence(app, view, pen);
    keys_draw_hints(app, pen_for_row(LINES - 1));
}

/* Returns how many lines are left below. */
static size_t draw_body(struct app *app, int y, int height)
{
    struct view *view = app_view(app);
    struct pen pen = pen_for_row(y + (height > 1));
    if (view->grid.lines.count > 0)
        return grid_draw(&view->grid, &view->position, view_line(view) != NULL, y, height);
    if (view->state == VIEW_STOPPED)
        pen_write(&pen, STYLE_STRONG, "  Stopped. Press r to read the trace again.");
    else if (view->state == VIEW_ARRANGED && !lacks_samples(app, view))
        pen_print(&pen, STYLE_STRONG, "  %s", describe_emptiness(app->trace));
    return 0;
}

/* Draws upwards from `end`. Returns the rows that it took. */
static int draw_details(struct app *app, int end)
{
    const struct view *view = app_view(app);
    const struct grid_line *line = view_line(view);
    if (!line || LINES < HEIGHT_FOR_DETAILS)
        return 0;
    struct details details = {0};
    if (view->screen->describe)
        view->screen->describe(app, view, line, &details);
    else
        describe_line(line, &details);
    int height = MIN(details_height(&details), LINES / 3);
    if (height > 0)
        details_draw(&details, end - height, height);
    details_free(&details);
    return height;
}

void frame_draw(struct app *app)
{
    werase(stdscr);
    if (LINES < HEIGHT_FOR_FRAME) {
        draw_body(app, 0, LINES);
        return;
    }
    draw_tabs(app);
    draw_path(app, 1);
    int top = TOP_ROWS + draw_filters(app, TOP_ROWS);
    int bottom = LINES - BOTTOM_ROWS;
    bottom -= draw_details(app, bottom);
    size_t below = draw_body(app, top, bottom - top);
    draw_bottom(app);
    if (below > 0 && (bottom < LINES - BOTTOM_ROWS || !view_line(app_view(app))) && !app->message &&
        !app->hint) {
        struct pen pen = pen_for_row(bottom);
        char *text = concat(" ", READABLE_INTEGER(VALUE_COUNT, below), " more below ", NULL);
        pen_write_right(&pen, STYLE_FAINT, text);
        free(text);
    }
}

void frame_draw_progress(const char *activity, double done)
{
    struct pen pen = pen_for_row(LINES - 1);
    pen_fill(pen, STYLE_PLAIN, " ");
    pen_print(&pen, STYLE_ACCENT, " %s %3.0f%% ", activity, 100 * done);
    pen_write_right(&pen, STYLE_PLAIN, " Esc stops ");
    struct pen bar = pen_take(&pen, PROGRESS_WIDTH);
    pen_fill(bar, STYLE_FAINT, glyph(GLYPH_UNTOUCHED));
    pen_repeat(&bar, STYLE_LOAD, glyph(GLYPH_LOAD), (int)(done * (bar.end - bar.x)));
}

int frame_page_rows(void)
{
    return MAX(LINES - TOP_ROWS - MOST_OTHER_ROWS - DETAIL_ROWS - BOTTOM_ROWS, 1);
}
