/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The list of single events, and the details of one. */
#include <inttypes.h>
#include <string.h>

#include "viewer/query/readable.h"
#include "viewer/tui/app.h"

#define MAX_EVENTS 10000

static const char *kind_of(const struct trace *trace, const struct event *event)
{
    if (event->flags == NOT_KNOWN || trace_is(trace, "access_kinds", "unknown"))
        return NULL;
    return event->flags & EAR_SAMPLE_STORE ? "store" : "load";
}

static char *time_of(const struct event *event)
{
    if (event->time == NOT_KNOWN)
        return xstrdup("-");
    return xasprintf("%" PRIu64 ".%09" PRIu64, event->time / 1000000000, event->time % 1000000000);
}

static char *element_of(struct app *app, const struct event *event)
{
    uint64_t first = event->place.address;
    uint64_t last = event->size - 1 < NOT_KNOWN - first ? first + event->size - 1 : first;
    return elements_label(app->geometry.elements, event->place.object, (struct range){first, last},
                          (struct range){first, first});
}

static void read_events(struct app *app, struct view *view, const struct selection *selection)
{
    struct events events =
        find_events(app->trace, selection, view->other_order ? EVENTS_SLOWEST : EVENTS_EARLIEST,
                    view->reverse, MAX_EVENTS);
    view->data = xmemdup(&events, sizeof events, sizeof events);
}

static void release(void *data)
{
    free(((struct events *)data)->kept.items);
    free(data);
}

static bool has_column(const struct trace *trace, enum column column)
{
    return column >= KEY_COUNT ||
           trace->sample_columns & COLUMN_SET(column_definitions[column].source);
}

static void arrange_list(struct app *app, struct view *view)
{
    static const enum column plain_columns[] = {KEY_LEVEL, KEY_THREAD,        KEY_CORE,
                                                KEY_LINE,  DETAIL_EXPRESSION, KEY_ADDRESS,
                                                KEY_TLB,   KEY_INSTRUCTION};
    const struct events *events = view->data;
    struct grid *grid = &view->grid;
    bool slowest = view->other_order;
    bool timed = app->trace->sample_columns & COLUMN(LATENCY);
    grid_add_column(grid, "time", "seconds", true, IMPORTANCE_HIGH);
    grid_add_column(grid, "data", NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, "kind", NULL, false, IMPORTANCE_HIGH);
    if (timed)
        grid_add_column(grid, "latency", latency_unit(app->trace), true, IMPORTANCE_HIGH);
    grid->marked_column = slowest ? grid->sheet.column_count : 1;
    for (size_t index = 0; index < ARRAY_SIZE(plain_columns); index++)
        if (has_column(app->trace, plain_columns[index]))
            grid_add_column(grid, column_definitions[plain_columns[index]].name, NULL,
                            column_is_numeric(plain_columns[index]), IMPORTANCE_LOW);

    for (size_t item = 0; item < events->kept.count; item++) {
        const struct event *event = &events->kept.items[item];
        grid_add_line(grid, (struct grid_line){.item = item, .place = &event->place});
        grid_add_own_cell(grid, time_of(event));
        grid_add_own_cell(grid, element_of(app, event));
        sheet_add_value(&grid->sheet, text_value(kind_of(app->trace, event)));
        if (timed)
            sheet_add_value(&grid->sheet, real_value(VALUE_READING, event->latency));
        for (size_t index = 0; index < ARRAY_SIZE(plain_columns); index++)
            if (has_column(app->trace, plain_columns[index]))
                sheet_add_value(&grid->sheet, place_value(&event->place, plain_columns[index]));
    }

    static const char *const orders[2][2] = {{"earliest", "latest"}, {"slowest", "fastest"}};
    const char *order = orders[slowest][view->reverse];
    uint64_t count = events->selected;
    view->summary =
        count > MAX_EVENTS
            ? xasprintf("%s %s of %s events", order, READABLE_INTEGER(VALUE_COUNT, MAX_EVENTS),
                        READABLE_INTEGER(VALUE_COUNT, count))
            : xasprintf("%s event%s, %s first", READABLE_INTEGER(VALUE_COUNT, count), plural(count),
                        order);
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    const struct events *events = view->data;
    app_push(app, &event_screen, xstrdup("event"))->event = events->kept.items[line->item];
}

static void sort(struct app *app, struct view *view)
{
    view->other_order = !view->other_order && app->trace->sample_columns & COLUMN(LATENCY);
}

static void draw_legend(struct app *app, const struct view *view, struct pen pen)
{
    (void)view;
    const char *legend = "All measured.";
    if (trace_is(app->trace, "engine", "probe"))
        legend = "All measured. The timer is coarse: one latency can be far off, even below 0.";
    else if (trace_is(app->trace, "engine", "exact"))
        legend = "A sample of the accesses. Levels are modelled; times are of the slowed run.";
    pen_write(&pen, STYLE_FAINT, legend);
}

const struct screen events_screen = {.name = "Events",
                                     .read = read_events,
                                     .arrange = arrange_list,
                                     .release = release,
                                     .enter = enter,
                                     .sort = sort,
                                     .draw_legend = draw_legend};

/* The remark is left out where the value is not known. */
static void add_detail(struct grid *grid, const char *name, struct value value, const char *remark)
{
    grid_add_line(grid, (struct grid_line){0});
    sheet_add_text(&grid->sheet, name);
    grid_add_own_cell(grid,
                      concat(READABLE(value), value.kind == VALUE_UNKNOWN ? "" : remark, NULL));
}

/* Takes over `text`. */
static void add_own_detail(struct grid *grid, const char *name, char *text, const char *remark)
{
    add_detail(grid, name, text_value(text), remark);
    free(text);
}

static void add_inline_stack(struct grid *grid, const char *stack)
{
    char *frames = xstrdup(stack ? stack : "-");
    char *rest = NULL;
    const char *name = "inline stack";
    for (char *frame = strtok_r(frames, "\n", &rest); frame; frame = strtok_r(NULL, "\n", &rest)) {
        add_detail(grid, name, text_value(frame), "");
        name = NULL;
    }
    free(frames);
}

static void arrange_details(struct app *app, struct view *view)
{
    static const enum column plain_columns[] = {
        KEY_THREAD,        KEY_CORE,  KEY_REGION, KEY_INSTRUCTION, KEY_LINE, KEY_FUNCTION,
        DETAIL_EXPRESSION, KEY_FIELD, KEY_LEVEL,  KEY_TLB,         KEY_NODE};
    const struct event *event = &view->event;
    struct grid *grid = &view->grid;
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);

    add_detail(grid, "address", place_value(&event->place, KEY_ADDRESS), "");
    add_own_detail(grid, "data", element_of(app, event), "");
    add_detail(grid, "origin", place_value(&event->place, DETAIL_ORIGIN), "");
    add_detail(grid, "kind", text_value(kind_of(app->trace, event)), "");
    add_detail(grid, "size", integer_value(VALUE_SIZE, event->size), "");
    char *unit = xasprintf(" %s (measured)", latency_unit(app->trace));
    add_detail(grid, "latency", real_value(VALUE_READING, event->latency), unit);
    free(unit);
    add_own_detail(grid, "time", time_of(event), " s (measured)");
    add_detail(grid, "weight", integer_value(VALUE_COUNT, event->weight),
               " (the accesses that it stands for, estimated)");
    for (size_t index = 0; index < ARRAY_SIZE(plain_columns); index++)
        if (has_column(app->trace, plain_columns[index]))
            add_detail(grid, column_definitions[plain_columns[index]].name,
                       place_value(&event->place, plain_columns[index]), "");
    add_inline_stack(grid, event->place.site->inline_stack);
}

const struct screen event_screen = {.name = "Event", .arrange = arrange_details};
