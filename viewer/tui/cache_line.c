/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One cache line's bytes, by thread. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "viewer/chart/line_uses.h"
#include "viewer/query/readable.h"
#include "viewer/tui/zoom.h"

#define WIDTH_FOR_EVERY_PART 124
#define AXIS_LABELS 4

/* A line is shown with all who use it: of the zoom, only the stretch of the run is kept. */
static void widen_to_line(struct view *view, const struct place *place, uint64_t line_size)
{
    struct selection kept = {0};
    struct selection *selection = &view->scope.selection;
    for (size_t index = 0; index < selection->conditions.count; index++) {
        struct condition condition = selection->conditions.items[index];
        if (condition.column == EAR_COLUMN_TIME || condition.column == EAR_COLUMN_PROCESS)
            LIST_ADD(kept.conditions, condition);
        else
            free(condition.ranges.items);
    }
    free(selection->conditions.items);
    *selection = kept;
    if (place->process != NOT_KNOWN)
        selection_require_range(selection, EAR_COLUMN_PROCESS,
                                (struct range){place->process, place->process});
    narrow_to_addresses(view, bin_of((struct bins){0, line_size}, place->address));
    view->scope.object = NULL;
    view_drop_parked(view);
}

static void read_uses(struct app *app, struct view *view, const struct selection *selection)
{
    uint64_t line_size = app->geometry.line_size;
    struct place place = view->subject;
    if (view->scope.addresses.last - view->scope.addresses.first < line_size)
        place.address = view->scope.addresses.first;
    else if (place.address == NOT_KNOWN)
        place = find_hot_line(app->trace, selection, line_size, app->weight);
    if (place.address == NOT_KNOWN || app->trace->cancelled)
        return;
    widen_to_line(view, &place, line_size);
    struct selection line = view_selection(app, view);
    struct line_uses uses = find_line_uses(app->trace, &line, view->scope.addresses);
    view->data = xmemdup(&uses, sizeof uses, sizeof uses);
    selection_free(&line);
}

static void release(void *data)
{
    free(((struct line_uses *)data)->list.items);
    free(data);
}

static char *draw_axis(uint64_t line_size, int width)
{
    char *axis = xstrdup("");
    for (uint64_t label = 0; label < AXIS_LABELS; label++) {
        char *longer =
            xasprintf("%s%-*" PRIu64, axis, width / AXIS_LABELS, label * line_size / AXIS_LABELS);
        free(axis);
        axis = longer;
    }
    return axis;
}

static char *draw_parts(const struct line_use *use, int width)
{
    int step = LINE_PARTS / width;
    char *picture = xstrdup("");
    for (int part = 0; part < LINE_PARTS; part += step) {
        enum glyph mark = use->store ? GLYPH_STORE : GLYPH_LOAD;
        bool touched = use->parts >> part & ((1u << step) - 1);
        picture = reconcat(picture, picture, glyph(touched ? mark : GLYPH_UNTOUCHED), NULL);
    }
    return picture;
}

static char *label_of(struct app *app, const struct line_uses *uses, const struct line_use *use)
{
    struct range bytes = bytes_of_parts(uses->line, use->parts);
    return elements_label(app->geometry.elements, use->place.object, bytes, bytes);
}

static void add_use(struct app *app, struct view *view, size_t item, int width, bool timed)
{
    const struct line_uses *uses = view->data;
    const struct line_use *use = &uses->list.items[item];
    struct grid *grid = &view->grid;
    grid_add_line(
        grid, (struct grid_line){.item = item, .place = &use->place, .store_share = use->store});
    sheet_add_value(&grid->sheet, place_value(&use->place, KEY_THREAD));
    grid_add_own_cell(grid, label_of(app, uses, use));
    sheet_add_text(&grid->sheet, use->store ? "store" : "load");
    grid_add_own_cell(grid, draw_parts(use, width));
    sheet_add_value(&grid->sheet, real_value(VALUE_ESTIMATE, use->accesses));
    if (timed)
        sheet_add_value(&grid->sheet,
                        real_value(VALUE_MEAN, fmax(use->latency_sum, 0) / use->timed_accesses));
    sheet_add_value(&grid->sheet, place_value(&use->place, KEY_LINE));
}

static void arrange(struct app *app, struct view *view)
{
    const struct line_uses *uses = view->data;
    if (!uses || uses->list.count == 0)
        return;
    struct grid *grid = &view->grid;
    int width = COLS < WIDTH_FOR_EVERY_PART ? LINE_PARTS / 2 : LINE_PARTS;
    bool timed = false;
    for (size_t item = 0; item < uses->list.count; item++)
        timed |= uses->list.items[item].timed_accesses > 0;
    char *axis = draw_axis(app->geometry.line_size, width);
    grid_add_column(grid, "thread", NULL, true, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, "data", NULL, false, IMPORTANCE_HIGH);
    grid_add_column(grid, "kind", NULL, false, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "bytes", axis, false, IMPORTANCE_ESSENTIAL);
    grid->picture_column = grid->sheet.column_count;
    grid_add_column(grid, measure_name(app->trace, MEASURE_ACCESSES), NULL, true, IMPORTANCE_HIGH);
    if (timed)
        grid_add_column(grid, "latency", latency_unit(app->trace), true, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "line", NULL, false, IMPORTANCE_LOW);
    free(axis);

    for (size_t item = 0; item < uses->list.count; item++)
        add_use(app, view, item, width, timed);
    grid_add_note(grid, LINE_NOTE, NULL);
    grid_add_paragraph(grid, LINE_STATEMENT, xstrdup(describe_sharing(uses)));
    grid_add_paragraph(grid, LINE_NOTE,
                       uses->epochs ? xasprintf("It is contended in %s epoch%s; this is the worst.",
                                                READABLE_INTEGER(VALUE_COUNT, uses->epochs),
                                                plural(uses->epochs))
                                    : xstrdup("From samples: threads may use other bytes too, or "
                                              "take turns."));
    grid->evidence[MEASURE_ACCESSES] = uses->epochs ? "exact" : "estimated";
    grid->evidence[MEASURE_LATENCY] = timed ? "measured" : NULL;
    view->summary = xasprintf("cache line 0x%" PRIx64, uses->line.first);
    if (strstr(view->crumb, view->summary))
        *view->summary = '\0';
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    (void)app;
    const struct line_uses *uses = view->data;
    const struct line_use *use = &uses->list.items[line->item];
    struct range bytes = bytes_of_parts(uses->line, use->parts);
    const char *field = use->place.site->field;
    details_add(details, "%s bytes %" PRIu64 " to %" PRIu64 "%s%s", use->store ? "writes" : "reads",
                bytes.first - uses->line.first, bytes.last - uses->line.first,
                field ? ", field " : "", field ? field : "");
    describe_place(line->place, details);
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    (void)view;
    char *crumb = concat("thread ", READABLE(place_value(line->place, KEY_THREAD)), NULL);
    narrow_to_same(app, app_push(app, &events_screen, crumb), KEY_THREAD, line->place);
}

const struct screen cache_line_screen = {.name = "Cache line",
                                         .read = read_uses,
                                         .arrange = arrange,
                                         .release = release,
                                         .enter = enter,
                                         .describe = describe};
