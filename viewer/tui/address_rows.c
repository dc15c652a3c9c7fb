/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/address_rows.h"

#include <strings.h>

#include "viewer/query/bins.h"
#include "viewer/query/readable.h"
#include "viewer/support/text.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/prompt.h"
#include "viewer/tui/zoom.h"

#define PAGES_WORTH_LISTING 64 /* a zoom to this many goes straight to single pages */
#define WORD_SIZE 8

static bool is_narrowed(const struct scope *scope)
{
    return scope->addresses.first > 0 || scope->addresses.last < UINT64_MAX;
}

static uint64_t automatic_size(struct app *app, const struct scope *scope,
                               const range_list *extents, int count)
{
    const struct geometry *geometry = &app->geometry;
    uint64_t span = extents->items[extents->count - 1].last - extents->items[0].first;
    if (span < geometry->line_size) {
        uint64_t element =
            scope->object ? element_size(geometry->elements, scope->object) : NOT_KNOWN;
        return element > 0 && element <= geometry->line_size ? element : WORD_SIZE;
    }
    uint64_t fitting = bins_fitting(geometry, scope->object, extents, (uint64_t)count).size;
    if (span < geometry->page_size || (scope->object && fitting <= geometry->line_size))
        return geometry->line_size;
    if (is_narrowed(scope) && span < PAGES_WORTH_LISTING * geometry->page_size)
        return geometry->page_size;
    return MAX(fitting, geometry->page_size);
}

static struct bins bins_over(struct app *app, const struct view *view, const range_list *extents,
                             int count, uint64_t most)
{
    const struct object *object = view->scope.object;
    uint64_t smallest = bins_fitting(&app->geometry, object, extents, most).size;
    if (view->bin_count > most || (view->bin_size && view->bin_size < smallest))
        app_say(app, xstrdup("Zoom in for smaller bins."));
    if (view->bin_count)
        return bins_dividing(extents, MIN(view->bin_count, most));
    uint64_t size =
        view->bin_size ? view->bin_size : automatic_size(app, &view->scope, extents, count);
    return bins_within(&app->geometry, object, extents, MAX(size, smallest));
}

struct bins choose_bins(struct app *app, const struct view *view, const struct selection *selection,
                        int count, uint64_t most)
{
    range_list extents = {0};
    if (is_narrowed(&view->scope))
        LIST_ADD(extents, view->scope.addresses);
    else
        extents = find_extents(app->trace, selection, view->bin_count > 0);
    struct bins bins = extents.count ? bins_over(app, view, &extents, count, most)
                                     : (struct bins){0, app->geometry.page_size};
    free(extents.items);
    return bins;
}

char *describe_bins(const struct app *app, struct bins bins)
{
    const char *unit = bin_unit(app, bins);
    return concat(READABLE_INTEGER(VALUE_SIZE, bins.size), unit ? " " : "", unit ? unit : "", NULL);
}

char *row_label(struct app *app, const struct view *view, const struct result *result,
                const struct row *row)
{
    return elements_label(app->geometry.elements, row->place.object,
                          row_addresses(view, result, row), row->totals.addresses);
}

void add_gap(struct view *view, const struct result *result, const struct row *a,
             const struct row *b)
{
    uint64_t end = row_addresses(view, result, view->reverse ? b : a).last;
    uint64_t start = row_addresses(view, result, view->reverse ? a : b).first;
    if (start > end && start - end > 1)
        grid_add_note(
            &view->grid, LINE_GAP,
            xasprintf("%s with no samples", READABLE_INTEGER(VALUE_SIZE, start - end - 1)));
}

void zoom_to_bin(struct app *app, const struct view *view, const struct result *result,
                 const struct row *row)
{
    struct view *next = NULL;
    uint64_t size = result->query.bins.size;
    if (!view->scope.object) {
        next = app_push(app, view->screen, xstrdup(row->place.object->name));
        narrow_to_same(app, next, KEY_OBJECT, &row->place);
    } else if (size == app->geometry.line_size && bin_unit(app, result->query.bins)) {
        next = zoom_to_row(app, &cache_line_screen, result, row);
    } else {
        bool within_line = size <= app->geometry.line_size;
        next = zoom_to_row(app, within_line ? &events_screen : view->screen, result, row);
    }
    next->other_axis = next->screen == view->screen && view->other_axis;
}

static void set_bins(struct view *view, uint64_t count, uint64_t size)
{
    const struct grid_line *line = view_line(view);
    if (line && view->position.placed)
        view->subject = *line->place;
    view->bin_count = count;
    view->bin_size = size;
    view_restart(view);
}

void scale_bins(struct app *app, struct view *view, int key)
{
    (void)app;
    const struct grid_line *line = view_line(view);
    if (!line)
        return;
    uint64_t size = line->result->query.bins.size;
    set_bins(view, 0, key == '-' ? MAX(size / 2, 1) : 2 * MIN(size, UINT64_MAX / 2));
}

void ask_for_bins(struct app *app, struct view *view, int key)
{
    bool by_count = key == 'b';
    char *text = prompt(app, by_count ? "number of bins" : "bin size",
                        by_count ? "Such as 10 or 200. Empty: automatic."
                                 : "Such as 64, 4K or 2M. Empty: automatic.",
                        NULL);
    if (!text)
        return;
    uint64_t number = 0;
    if (*text && (!(by_count ? parse_number : parse_size)(text, &number) || number == 0))
        app_say(app, xasprintf("'%s' is not a %s from 1 up", text, by_count ? "number" : "size"));
    else
        set_bins(view, by_count ? number : 0, by_count ? 0 : number);
    free(text);
}

bool place_cursor_near(struct view *view, uint64_t address)
{
    size_t nearest = SIZE_MAX;
    uint64_t least = UINT64_MAX;
    for (size_t index = 0; index < view->grid.lines.count && address != NOT_KNOWN; index++) {
        const struct grid_line *line = &view->grid.lines.items[index];
        if (!line->row)
            continue;
        struct range bin = row_addresses(view, line->result, line->row);
        uint64_t distance =
            address < bin.first ? bin.first - address : address - MIN(address, bin.last);
        if (distance < least) {
            least = distance;
            nearest = index;
        }
    }
    if (nearest != SIZE_MAX)
        grid_jump(&view->grid, &view->position, nearest, frame_page_rows());
    return least == 0;
}

/* NOT_KNOWN unless the view is of an array. */
static uint64_t address_of_element(struct app *app, const struct view *view, uint64_t number)
{
    const struct object *object = view->scope.object;
    const struct grid_line *line = view_line(view);
    if (!object || !line)
        return NOT_KNOWN;
    const struct block *block =
        catalog_block(&app->trace->catalog, object, line->row->totals.addresses.first);
    uint64_t size = element_size(app->geometry.elements, object);
    if (!block || size == 0 || number >= block->size / size)
        return NOT_KNOWN;
    return block->address + number * size;
}

void go_to_address(struct app *app, struct view *view, int key)
{
    (void)key;
    char *text = prompt(app, "go to", "An address, as 0x7f00; or in an array, an element.", NULL);
    uint64_t number = NOT_KNOWN;
    if (text && *text) {
        bool valid = parse_number(text, &number);
        if (valid && strncasecmp(text, "0x", 2) != 0)
            number = address_of_element(app, view, number);
        if (!valid || number == NOT_KNOWN)
            app_say(app, xasprintf("'%s' is neither an address nor an element here", text));
        else if (!place_cursor_near(view, number))
            app_say(app, xstrdup("No samples there; this is the nearest bin."));
    }
    free(text);
}
