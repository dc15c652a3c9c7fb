/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/frame.h"

#include "viewer/report/readable.h"
#include "viewer/report/report.h"
#include "viewer/support/text.h"
#include "viewer/tui/keys.h"

#define TOP_ROWS 2
#define BOTTOM_ROWS 2
#define DETAIL_ROWS 3
#define MOST_OTHER_ROWS 3 /* the filters, and a grid's header */

/* A lower window shows only the grid; a lower one than the second has no details. */
#define HEIGHT_FOR_FRAME 7
#define HEIGHT_FOR_DETAILS 16

/* Takes over `text`. */
static void write_own(struct pen *pen, enum style style, char *text)
{
    pen_write(pen, style, text);
    free(text);
}

static void draw_tabs(const struct app *app)
{
    struct pen pen = pen_for_row(0);
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        bool shown = current_tab(app) == tab;
        write_own(&pen, shown ? STYLE_ACCENT : STYLE_PLAIN,
                  xasprintf(shown ? "[%d %s]" : " %d %s ", tab + 1, tabs[tab]->name));
    }
    const struct trace *trace = app->trace;
    char *samples = xasprintf("  %s sample%s ", READABLE_INTEGER(VALUE_COUNT, trace->samples),
                              plural(trace->samples));
    if (!trace_is_complete(trace))
        pen_write_right(&pen, STYLE_ALERT, "(incomplete) ");
    pen_write_right(&pen, STYLE_PLAIN, samples);
    pen_take(&pen, 1);
    pen_write_right(&pen, STYLE_STRONG, program_name(trace));
    free(samples);
}

/* Leaves out the first steps of a path that is too long. */
static void draw_path(const struct app *app, int y)
{
    static const char separator[] = " > ";
    struct pen pen = pen_for_row(y);
    pen_take(&pen, 1);
    pen.end--;
    pen_write_right(&pen, STYLE_PLAIN, app_view(app)->summary);
    pen.end--;

    size_t first = app->views.count - 1;
    int width = text_width(app_view(app)->crumb) + text_width(separator) + 1;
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
    write_own(&pen, STYLE_ACCENT, reconcat(filters, " Filter: ", filters, NULL));
    return 1;
}

static void write_known(struct pen *pen, const char *before, struct value value)
{
    if (value.kind != VALUE_UNKNOWN)
        write_own(pen, STYLE_PLAIN, concat(before, READABLE(value), NULL));
}

static void draw_row_totals(struct pen *pen, const struct result *result, const struct row *row)
{
    static const enum column measures[] = {MEASURE_SAMPLES, MEASURE_ACCESSES, MEASURE_LOADS,
                                           MEASURE_STORES};
    for (size_t index = 0; index < ARRAY_SIZE(measures); index++)
        write_own(pen, STYLE_PLAIN,
                  xasprintf("  %s %s", column_definitions[measures[index]].name,
                            READABLE(result_value(result, row, measures[index]))));
}

/* Says more about the cursor's row than its columns have room for. */
static void draw_details(const struct view *view, const struct place *place, int y)
{
    bool is_row = view->result.rows.count > 0;
    struct pen pen = pen_for_row(y);
    pen_repeat(&pen, STYLE_FAINT, glyph(GLYPH_RULE), 1);
    if (!is_row || query_has_key(&view->result.query, KEY_OBJECT)) {
        write_own(&pen, STYLE_STRONG, concat(" ", place->object->name, NULL));
        write_known(&pen, ": ", place_value(place, KEY_MEMORY));
        write_known(&pen, ", ", place_value(place, DETAIL_SIZE));
        write_known(&pen, ", from ", place_value(place, DETAIL_ORIGIN));
        pen_take(&pen, 1);
    }
    pen_repeat(&pen, STYLE_FAINT, glyph(GLYPH_RULE), COLS);

    pen = pen_for_row(y + 1);
    if (is_row)
        draw_row_totals(&pen, &view->result, &view->result.rows.items[view_line(view)->item]);
    else
        write_known(&pen, "  address ", place_value(place, KEY_ADDRESS));

    pen = pen_for_row(y + 2);
    pen_write(&pen, STYLE_PLAIN, is_row ? "  costliest access" : "  access");
    if (place->site->id == 0)
        pen_write(&pen, STYLE_PLAIN, " unknown");
    write_known(&pen, " ", place_value(place, DETAIL_EXPRESSION));
    write_known(&pen, " at ", place_value(place, KEY_LINE));
    write_known(&pen, " in ", place_value(place, KEY_FUNCTION));
    write_known(&pen, ", ", place_value(place, KEY_INSTRUCTION));
}

static void draw_bottom(const struct app *app)
{
    const struct screen *screen = app_view(app)->screen;
    struct pen pen = pen_for_row(LINES - 2);
    pen_take(&pen, 1);
    if (app->message)
        pen_write(&pen, STYLE_ALERT, app->message);
    else
        pen_write(&pen, app->hint ? STYLE_PLAIN : STYLE_FAINT,
                  app->hint ? app->hint : screen->legend);
    keys_draw_hints(screen, pen_for_row(LINES - 1));
}

static void draw_body(struct app *app, int y, int height)
{
    struct view *view = app_view(app);
    if (view->grid.lines.count > 0) {
        grid_draw(&view->grid, &view->position, view->screen->enter != NULL, y, height);
        return;
    }
    struct pen pen = pen_for_row(y + (height > 1));
    write_own(&pen, STYLE_STRONG, concat("  ", describe_emptiness(app->trace), NULL));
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
    if (app->views.count == 1 && LINES >= HEIGHT_FOR_DETAILS) {
        struct pen pen = pen_for_row(top++);
        pen_take(&pen, 1);
        write_own(&pen, STYLE_FAINT, describe_coverage(app->trace));
    }
    const struct place *place = view_place(app_view(app));
    if (place && LINES >= HEIGHT_FOR_DETAILS) {
        bottom -= DETAIL_ROWS;
        draw_details(app_view(app), place, bottom);
    }
    draw_body(app, top, bottom - top);
    draw_bottom(app);
}

void frame_show_busy(void)
{
    struct pen pen = pen_for_row(LINES - 1);
    pen_write(&pen, STYLE_ACCENT, " Reading the trace...");
    pen_repeat(&pen, STYLE_PLAIN, " ", COLS);
    wrefresh(stdscr);
}

int frame_page_rows(void)
{
    return MAX(LINES - TOP_ROWS - MOST_OTHER_ROWS - DETAIL_ROWS - BOTTOM_ROWS, 1);
}
