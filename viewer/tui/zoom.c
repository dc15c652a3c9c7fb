/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/zoom.h"

#include <inttypes.h>

#include "viewer/chart/buckets.h"
#include "viewer/query/readable.h"

void narrow_to_same(struct app *app, struct view *view, enum column key, const struct place *place)
{
    selection_require_same(&view->scope.selection, &app->trace->catalog, key, place);
    if (key == KEY_OBJECT)
        view->scope.object = place->object;
}

void narrow_to_addresses(struct view *view, struct range addresses)
{
    view->scope.addresses = addresses;
    selection_require_range(&view->scope.selection, EAR_COLUMN_ADDRESS, addresses);
}

struct range row_addresses(const struct view *view, const struct result *result,
                           const struct row *row)
{
    return range_intersection(bin_of(result->query.bins, row->place.address),
                              view->scope.addresses);
}

const char *bin_unit(const struct app *app, struct bins bins)
{
    if (bins.size == 0 || bins.origin % bins.size != 0)
        return NULL;
    if (bins.size == app->geometry.page_size)
        return "page";
    return bins.size == app->geometry.line_size ? "cache line" : NULL;
}

static char *narrow_to_bin(struct app *app, struct view *view, const struct result *result,
                           const struct row *row)
{
    narrow_to_addresses(view, row_addresses(view, result, row));
    const char *unit = bin_unit(app, result->query.bins);
    if (unit)
        return xasprintf("%s 0x%" PRIx64, unit, row->place.address);
    return elements_label(app->geometry.elements, row->place.object, view->scope.addresses,
                          row->totals.addresses);
}

void narrow_to_times(struct view *view, struct range times)
{
    selection_require_range(&view->scope.selection, EAR_COLUMN_TIME, times);
    view->crumb = reconcat(view->crumb, view->crumb, *view->crumb ? ", " : "",
                           READABLE_INTEGER(VALUE_NANOSECONDS, times.last + 1 - times.first),
                           " from ", READABLE_INTEGER(VALUE_NANOSECONDS, times.first), NULL);
}

static char *narrow_to_bucket(struct app *app, struct view *view, struct range bucket)
{
    range_list latencies = {0};
    LIST_ADD(latencies, (struct range){bucket.first, MIN(bucket.last, INT64_MAX)});
    if (bucket.first == 0) /* with the negative readings */
        LIST_ADD(latencies, (struct range){(uint64_t)INT64_MIN, UINT64_MAX});
    selection_require(&view->scope.selection, EAR_COLUMN_LATENCY, latencies);
    selection_require_flag(&view->scope.selection, EAR_SAMPLE_UNTIMED, false);
    char *name = describe_bucket(bucket);
    return reconcat(name, name, " ", latency_unit(app->trace), NULL);
}

/* Returns the step's name, or NULL if another step names it. */
static char *narrow_by_key(struct app *app, struct view *view, const struct result *result,
                           const struct row *row, enum column key)
{
    if (key == KEY_ADDRESS)
        return narrow_to_bin(app, view, result, row);
    if (key == KEY_BUCKET && row->place.latency != NOT_KNOWN)
        return narrow_to_bucket(app, view, bucket_of(&result->query.buckets, row->place.latency));
    if (key == KEY_TIME) {
        narrow_to_times(view, bin_of(result->query.time_bins, row->place.time));
        return NULL;
    }
    narrow_to_same(app, view, key, &row->place);
    if (key == KEY_OBJECT && query_has_key(&result->query, KEY_ADDRESS))
        return NULL;
    struct value value = place_value(&row->place, key);
    if (value.kind == VALUE_TEXT)
        return xstrdup(value.text);
    return concat(column_definitions[key].name, " ", READABLE(value), NULL);
}

struct view *zoom_to_row(struct app *app, const struct screen *screen, const struct result *result,
                         const struct row *row)
{
    struct view *view = app_push(app, screen, xstrdup(""));
    for (size_t index = 0; index < result->query.key_count; index++) {
        char *step = narrow_by_key(app, view, result, row, result->query.keys[index]);
        if (step)
            view->crumb = reconcat(view->crumb, view->crumb, *view->crumb ? ", " : "", step, NULL);
        free(step);
    }
    return view;
}

static void open_source_at(struct app *app, const struct site *site)
{
    app_push(app, &source_screen, xstrdup("source"))->subject.site = site;
}

void zoom_to_line(struct app *app, struct view *view, const struct grid_line *line)
{
    (void)view;
    const struct query *query = &line->result->query;
    const struct screen *screen = &overview_screen;
    if (query_has_key(query, KEY_OBJECT) || query->keys[0] == KEY_FIELD)
        screen = &histogram_screen;
    else if (query->keys[0] == KEY_FUNCTION)
        screen = &source_screen;
    if (query->key_count == 1 && query->keys[0] == KEY_LINE && line->place->site->file)
        open_source_at(app, line->place->site);
    else
        zoom_to_row(app, screen, line->result, line->row);
}

static bool zoom_to_cursor(struct app *app, const struct view *view, const struct screen *screen)
{
    const struct grid_line *line = view_line(view);
    if (line && line->row)
        zoom_to_row(app, screen, line->result, line->row);
    return line && line->row;
}

void zoom_to_overview(struct app *app, struct view *view, int key)
{
    (void)key;
    if (!zoom_to_cursor(app, view, &overview_screen))
        app_say(app, xstrdup("The cursor is on no row of totals."));
}

void zoom_to_source(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct grid_line *line = view_line(view);
    if (view->screen == &source_screen)
        return;
    if (line && line->row && line->result->query.keys[0] != KEY_LINE)
        zoom_to_cursor(app, view, &source_screen);
    else
        open_source_at(app, line && line->place ? line->place->site : view->subject.site);
}

void zoom_to_cache_line(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct grid_line *line = view_line(view);
    if (view->screen == &cache_line_screen || zoom_to_cursor(app, view, &cache_line_screen))
        return;
    struct view *next = app_push(app, &cache_line_screen, xstrdup("cache line"));
    if (line && line->place)
        next->subject = *line->place;
}

void zoom_to_table(struct app *app, struct view *view, int key)
{
    (void)view, (void)key;
    app_push(app, &table_screen, xstrdup("table"));
}
