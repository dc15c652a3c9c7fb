/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The cache lines that threads contend for, and the matrix of which threads share data. */
#include "viewer/query/sharing.h"

#include <inttypes.h>
#include <math.h>

#include "viewer/chart/shared_lines.h"
#include "viewer/query/scan.h"
#include "viewer/query/readable.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/keys.h"
#include "viewer/tui/zoom.h"
#include "viewer/tui/rows.h"

#define MOST_THREADS 1024 /* in the matrix */

struct found_sharing {
    struct shared_lines lines;
    sharing_list pairs;
    const char *obstacle; /* why there is nothing to show */
};

static bool has_one_process(const struct trace *trace, const struct selection *selection)
{
    struct range processes = selection_bounds(selection, EAR_COLUMN_PROCESS);
    return trace->catalog.processes.entries.count <= 1 || processes.first == processes.last;
}

static void read_sharing(struct app *app, struct view *view, const struct selection *selection)
{
    struct found_sharing *found = view->data = xcalloc(1, sizeof *found);
    struct trace *trace = app->trace;
    if (view->other_axis && !trace->counted)
        found->obstacle = "Samples cannot count the lines that two threads share: record with "
                          "EAR_ENGINE=exact. The heat map by thread (3, then x) comes closest.";
    else if (trace->counted && !trace->concluded)
        found->obstacle = "The run was cut short, and sharing is counted only at its end.";
    else if (view->other_axis &&
             selection_columns(selection) & ~(COLUMN(OBJECT) | COLUMN(THREAD) | COLUMN(PROCESS)))
        found->obstacle = "The matrix is kept for whole objects only. Zoom out, or press F.";
    else if (view->other_axis)
        found->pairs = find_sharing(&(struct query){0}, trace, selection);
    else if (!trace->counted && !has_one_process(trace, selection))
        found->obstacle = "Threads share memory only within a process: zoom to a rank first.";
    else
        found->lines = find_shared_lines(trace, selection, app->geometry.line_size);
}

static void release(void *data)
{
    struct found_sharing *found = data;
    shared_lines_free(&found->lines);
    free(found->pairs.items);
    free(found);
}

static void add_shared_line(struct app *app, struct grid *grid, const struct shared_lines *lines,
                            const struct shared_line *line)
{
    grid_add_line(grid, (struct grid_line){.bar = line->accesses,
                                           .store_share = line->stores / line->accesses,
                                           .place = &line->place});
    sheet_add_value(&grid->sheet, place_value(&line->place, KEY_ADDRESS));
    struct range within = {line->used.first, line->used.first};
    grid_add_own_cell(
        grid, elements_label(app->geometry.elements, line->place.object, line->used, within));
    sheet_add_text(&grid->sheet, NULL);
    sheet_add_value(&grid->sheet, real_value(VALUE_ESTIMATE, line->accesses));
    grid_add_own_cell(grid, ranges_describe(&line->threads));
    if (lines->counted) {
        sheet_add_text(&grid->sheet, line->overlapping ? "true" : "false");
        sheet_add_value(&grid->sheet, integer_value(VALUE_COUNT, line->epochs));
    }
    sheet_add_value(&grid->sheet, place_value(&line->place, KEY_LINE));
}

static void arrange_lines(struct app *app, struct view *view, const struct shared_lines *lines)
{
    struct grid *grid = &view->grid;
    view->summary = xstrdup("lines that one thread writes and another uses");
    if (lines->list.count == 0) {
        grid_add_note(grid, LINE_STATEMENT,
                      xstrdup(lines->counted ? "There are none between two barriers."
                                             : "The samples show none."));
        return;
    }
    grid_add_column(grid, "cache line", NULL, true, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "data", NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_bar_column(grid, NULL, true);
    grid_add_column(grid, "accesses", lines->counted ? "worst epoch" : NULL, true, IMPORTANCE_HIGH);
    grid_add_column(grid, "threads", NULL, false, IMPORTANCE_HIGH);
    if (lines->counted) {
        grid_add_column(grid, "sharing", NULL, false, IMPORTANCE_HIGH);
        grid_add_column(grid, "epochs", NULL, true, IMPORTANCE_MEDIUM);
    }
    grid_add_column(grid, "line", NULL, false, IMPORTANCE_LOW);
    for (size_t index = 0; index < MIN(lines->list.count, MOST_ROWS); index++)
        add_shared_line(app, grid, lines, &lines->list.items[index]);
    add_rest_note(grid, lines->list.count);
}

/* NULL if the two share nothing. */
static const struct sharing *pair_of(const sharing_list *pairs, size_t one, size_t other)
{
    for (size_t index = 0; index < pairs->count; index++)
        if (pairs->items[index].place.thread == MIN(one, other) &&
            pairs->items[index].other_thread == MAX(one, other))
            return &pairs->items[index];
    return NULL;
}

static void arrange_matrix(struct view *view, const sharing_list *pairs)
{
    struct grid *grid = &view->grid;
    size_t count = 0;
    for (size_t index = 0; index < pairs->count; index++)
        count = MAX(count, MIN(pairs->items[index].other_thread, MOST_THREADS - 1) + 1);
    view->summary = xstrdup(view->other_order ? "lines that both use and either writes"
                                              : "lines that both threads use");
    if (count == 0) {
        grid_add_note(grid, LINE_STATEMENT, xstrdup("No two threads use the same cache line."));
        return;
    }
    grid_add_column(grid, "thread", NULL, true, IMPORTANCE_ESSENTIAL);
    grid_add_strip_column(grid, count);
    for (size_t thread = 0; thread < count; thread++) {
        grid->strip.labels.items[thread] = xasprintf("%zu", thread);
        grid_add_line(grid, (struct grid_line){.item = thread});
        sheet_add_value(&grid->sheet, integer_value(VALUE_ID, thread));
    }
    if (!view->position.placed && pairs->items[0].place.thread < count)
        view->position = (struct grid_position){.cursor = pairs->items[0].place.thread,
                                                .cell = pairs->items[0].other_thread,
                                                .placed = true};
    for (size_t index = 0; index < pairs->count; index++) {
        const struct sharing *pair = &pairs->items[index];
        uint64_t lines = view->other_order ? pair->written_lines : pair->lines;
        if (lines > 0 && pair->place.thread < count && pair->other_thread < count) {
            grid_set_heat(grid, pair->place.thread, pair->other_thread, (double)lines);
            grid_set_heat(grid, pair->other_thread, pair->place.thread, (double)lines);
        }
    }
}

static void arrange(struct app *app, struct view *view)
{
    const struct found_sharing *found = view->data;
    if (found->obstacle)
        grid_add_paragraph(&view->grid, LINE_STATEMENT, xstrdup(found->obstacle));
    else if (view->other_axis)
        arrange_matrix(view, &found->pairs);
    else
        arrange_lines(app, view, &found->lines);
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    (void)app;
    if (!view->other_axis) {
        describe_line(line, details);
        return;
    }
    const struct found_sharing *found = view->data;
    const struct sharing *pair = pair_of(&found->pairs, line->item, view->position.cell);
    details->title = xasprintf("threads %zu and %zu", line->item, view->position.cell);
    if (line->item == view->position.cell)
        details_add(details, "one and the same");
    else
        details_add(details, "both use %s cache lines, of which they write %s",
                    READABLE_INTEGER(VALUE_COUNT, pair ? pair->lines : 0),
                    READABLE_INTEGER(VALUE_COUNT, pair ? pair->written_lines : 0));
}

static void draw_legend(struct app *app, const struct view *view, struct pen pen)
{
    (void)app;
    const struct found_sharing *found = view->data;
    if (found->obstacle)
        return;
    if (view->other_axis) {
        pen_write(&pen, STYLE_FAINT, "Cache lines (exact): ");
        frame_draw_scale(&view->grid.strip, VALUE_ESTIMATE, pen);
    } else {
        pen_write(&pen, STYLE_FAINT,
                  found->lines.counted
                      ? "Exact. Sharing is false if no written byte is used by two threads."
                      : "Estimated from samples. Threads that take turns are listed too.");
    }
}

/* From the matrix, to where in memory the two threads go. */
static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    if (!view->other_axis) {
        zoom_to_cache_line(app, view, '\n');
        return;
    }
    range_list threads = {0};
    LIST_ADD(threads, (struct range){line->item, line->item});
    LIST_ADD(threads, (struct range){view->position.cell, view->position.cell});
    struct view *next = app_push(app, &heat_map_screen,
                                 xasprintf("threads %zu and %zu", line->item, view->position.cell));
    next->other_axis = true;
    selection_require(&next->scope.selection, EAR_COLUMN_THREAD, threads);
}

static void toggle_written(struct app *app, struct view *view, int key)
{
    (void)app, (void)key;
    view->other_order = !view->other_order;
    view_rearrange(view);
}

static const struct binding bindings[] = {
    {{'x'}, switch_axis, "x", "lines/matrix", .help = "contended lines, or the matrix of threads"},
    {{'W'}, toggle_written, .help = "in the matrix: all shared lines, or just written ones"},
    {.action = NULL}};

const struct screen sharing_screen = {.name = "Sharing",
                                      .read = read_sharing,
                                      .arrange = arrange,
                                      .release = release,
                                      .enter = enter,
                                      .describe = describe,
                                      .draw_legend = draw_legend,
                                      .bindings = bindings};
