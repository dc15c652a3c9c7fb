/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The miss-ratio curve: how often the selected accesses would miss in a cache of each size. */
#include "viewer/query/curve.h"

#include "runtime/geometry.h"
#include "viewer/query/readable.h"
#include "viewer/tui/zoom.h"

struct found_curves {
    struct curves whole, by_object;
    bool known;
};

static void read_curves(struct app *app, struct view *view, const struct selection *selection)
{
    struct found_curves *curves = view->data = xcalloc(1, sizeof *curves);
    struct query query = {0};
    curves->known = curves_known(&query, app->trace, selection);
    curves->whole = curves_find(&query, app->trace, selection);
    query = (struct query){.key_count = 1, .keys = {KEY_OBJECT}};
    curves->by_object = curves_find(&query, app->trace, selection);
}

static void release(void *data)
{
    struct found_curves *curves = data;
    free(curves->whole.list.items);
    free(curves->by_object.list.items);
    free(curves);
}

/* The modelled caches that are at least this size, but not twice it. */
static char *caches_near(const struct trace *trace, uint64_t size)
{
    static const char *const levels[] = {"L1", "L2", "L3"};
    const char *text = catalog_setting(&trace->catalog, "cache");
    struct ear_geometry geometry = {0};
    if (!text || ear_parse_geometry(text, &geometry))
        return NULL;
    char *names = xstrdup("");
    for (size_t level = 0; level < ARRAY_SIZE(levels); level++) {
        uint64_t bytes = geometry.stores[EAR_L1 + level].size;
        if (bytes >= size && bytes < 2 * size)
            names = reconcat(names, names, *names ? " " : "", levels[level], " = ",
                             READABLE_INTEGER(VALUE_SIZE, bytes), NULL);
    }
    return names;
}

static const struct curve *most_missing(const struct curves *curves, size_t point)
{
    const struct curve *most = NULL;
    for (size_t index = 0; index < curves->list.count; index++)
        if (curves->list.items[index].misses[point] > (most ? most->misses[point] : 0))
            most = &curves->list.items[index];
    return most;
}

static void arrange(struct app *app, struct view *view)
{
    const struct found_curves *curves = view->data;
    struct grid *grid = &view->grid;
    if (!curves->known)
        grid_add_paragraph(grid, LINE_NOTE,
                           xstrdup("Curves are kept for whole objects and for code, not for "
                                   "threads, regions, addresses or times. Zoom out, or press F."));
    if (curves->whole.list.count == 0)
        return;
    const struct curve *curve = curves->whole.list.items;
    grid_add_column(grid, "cache", "size", true, IMPORTANCE_ESSENTIAL);
    grid_add_bar_column(grid, "miss ratio", false);
    grid_add_column(grid, "of", "accesses", true, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, "misses", NULL, true, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "most", "misses in", false, IMPORTANCE_MEDIUM);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_HIGH);
    for (size_t point = 0; point < curves->whole.points; point++) {
        double ratio = 100 * curve->misses[point] / curve->accesses;
        const struct curve *most = most_missing(&curves->by_object, point);
        grid_add_line(grid, (struct grid_line){.bar = ratio, .item = point});
        sheet_add_value(&grid->sheet, integer_value(VALUE_SIZE, CURVE_SIZE(point)));
        sheet_add_text(&grid->sheet, NULL);
        sheet_add_value(&grid->sheet, real_value(VALUE_PERCENT, ratio));
        sheet_add_value(&grid->sheet, real_value(VALUE_ESTIMATE, curve->misses[point]));
        sheet_add_text(&grid->sheet, most ? most->place.object->name : NULL);
        grid_add_own_cell(grid, caches_near(app->trace, CURVE_SIZE(point)));
    }
    grid_add_note(grid, LINE_NOTE,
                  xstrdup("No larger cache does better: the rest are first uses."));
    view->summary =
        concat(READABLE(real_value(VALUE_ESTIMATE, curve->accesses)), " accesses", NULL);
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    const struct found_curves *curves = view->data;
    const struct curve *most = most_missing(&curves->by_object, line->item);
    if (most && !view->scope.object)
        narrow_to_same(app, app_push(app, &curve_screen, xstrdup(most->place.object->name)),
                       KEY_OBJECT, &most->place);
}

const struct screen curve_screen = {
    .name = "Misses",
    .read = read_curves,
    .arrange = arrange,
    .release = release,
    .enter = enter,
    .legend = "Modelled, from sampled reuse: a fully associative LRU cache for each thread."};
