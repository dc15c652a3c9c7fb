/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The distribution of latency: how many accesses waited how long, and what that adds up to. */
#include <inttypes.h>
#include <math.h>

#include "viewer/chart/buckets.h"
#include "viewer/query/readable.h"
#include "viewer/tui/rows.h"
#include "viewer/tui/zoom.h"

#define SECOND_BAR_WIDTH 20

static void read_buckets(struct app *app, struct view *view, const struct selection *selection)
{
    struct query query = {.key_count = 1,
                          .keys = {KEY_BUCKET},
                          .buckets = latency_buckets(app->trace),
                          .find_sites = true,
                          .find_objects = true};
    if (app->trace->sample_columns & COLUMN(LATENCY))
        view->result = query_run(&query, app->trace, selection);
}

static char *draw_share(struct value share)
{
    char *bar = xstrdup("");
    for (long cell = lround(value_number(share) * SECOND_BAR_WIDTH / 100); cell > 0; cell--)
        bar = reconcat(bar, bar, glyph(GLYPH_LOAD), NULL);
    return bar;
}

static void add_bucket(struct view *view, const struct row *row, double *accesses_so_far)
{
    const struct result *result = &view->result;
    struct grid *grid = &view->grid;
    struct value latency_share = result_value(result, row, MEASURE_LATENCY_SHARE);
    *accesses_so_far += row->totals.timed_accesses;
    add_row_line(grid, result, row);
    grid_add_own_cell(grid, describe_bucket(bucket_of(&result->query.buckets, row->place.latency)));
    add_weight_cells(grid);
    grid_add_own_cell(grid, draw_share(latency_share));
    sheet_add_value(&grid->sheet, latency_share);
    sheet_add_text(&grid->sheet, row->place.object->name);
    sheet_add_value(&grid->sheet, real_value(VALUE_PERCENT, 100 * *accesses_so_far /
                                                                result->totals.timed_accesses));
    sheet_add_value(&grid->sheet, result_value(result, row, MEASURE_SAMPLES));
}

/* Takes out the row of the samples that have no latency. */
static uint64_t drop_untimed(struct result *result)
{
    size_t kept = 0;
    uint64_t timed = 0;
    for (size_t index = 0; index < result->rows.count; index++) {
        if (result->rows.items[index].place.latency != NOT_KNOWN) {
            timed += result->rows.items[index].totals.samples;
            result->rows.items[kept++] = result->rows.items[index];
        }
    }
    result->rows.count = kept;
    return result->totals.samples - timed;
}

static void arrange(struct app *app, struct view *view)
{
    struct result *result = &view->result;
    struct grid *grid = &view->grid;
    if (!result->trace) {
        grid_add_paragraph(grid, LINE_NOTE,
                           xstrdup("This trace has no latencies. The probe engine measures them, "
                                   "and so does pmu for loads."));
        return;
    }
    uint64_t untimed = drop_untimed(result);
    result_sort(result, KEY_BUCKET, false);
    weigh(result, *view_weight(app, view));

    grid_add_column(grid, "latency", latency_unit(app->trace), true, IMPORTANCE_ESSENTIAL);
    add_weight_columns(grid, result);
    grid_add_column(grid, "latency sum", NULL, false, IMPORTANCE_HIGH);
    grid->picture_column = grid->sheet.column_count;
    grid_add_column(grid, "share", NULL, true, IMPORTANCE_HIGH);
    grid_add_column(grid, "costliest", "object", false, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "accesses", "up to here", true, IMPORTANCE_LOW);
    grid_add_result_column(grid, result, MEASURE_SAMPLES, IMPORTANCE_LOW);
    grid_note_evidence(grid, result, MEASURE_LATENCY_SHARE);
    grid_note_evidence(grid, result, MEASURE_LATENCY);
    double accesses_so_far = 0;
    for (size_t index = 0; index < result->rows.count; index++)
        add_bucket(view, &result->rows.items[index], &accesses_so_far);

    if (untimed > 0)
        grid_add_note(grid, LINE_NOTE,
                      xasprintf("Left out: %s sample%s with no latency.",
                                READABLE_INTEGER(VALUE_COUNT, untimed), plural(untimed)));
    uint64_t step = catalog_number(&app->trace->catalog, "timer_step");
    if (step > 1 && step != NOT_KNOWN && result->rows.count > 0)
        grid_add_note(grid, LINE_NOTE,
                      xasprintf("The timer steps by %" PRIu64 " ticks, so one reading can be that "
                                "far off.",
                                step));
    view->summary = concat("mean ", READABLE(result_total(result, MEASURE_LATENCY)), " ",
                           latency_unit(app->trace), NULL);
}

const struct screen latency_screen = {.name = "Latency",
                                      .read = read_buckets,
                                      .arrange = arrange,
                                      .enter = zoom_to_line,
                                      .shows_shape = true};
