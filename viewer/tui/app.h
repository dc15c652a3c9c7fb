/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The state of earview-tui: a filter that applies everywhere, and a stack of views, each of which
   zooms in on a row of the one below. */
#ifndef EARVIEW_TUI_APP_H
#define EARVIEW_TUI_APP_H

#include "viewer/query/elements.h"
#include "viewer/query/events.h"
#include "viewer/query/filter.h"
#include "viewer/tui/grid.h"

struct app;
struct view;

/* What the samples of a view have in common, beyond the filter. */
struct scope {
    struct selection selection;
    const struct object *object; /* NULL: any */
    struct range addresses;
};

/* One kind of view. All but `name` and `load` are optional. */
struct screen {
    const char *name;
    /* Fills the view's empty grid from the samples in `selection`. */
    void (*load)(struct app *app, struct view *view, const struct selection *selection);
    /* Zooms in on an item. A screen without it has no cursor. */
    void (*enter)(struct app *app, struct view *view, size_t item);
    void (*sort)(struct view *view); /* steps to the next order */
    const struct place *(*place)(const struct view *view, size_t item);
    const char *legend;
};

#define TOTALS_LEGEND "Measured: samples, latency. Estimated: accesses, shares, traffic."

extern const struct screen table_screen, histogram_screen, events_screen;
extern const struct screen event_screen, filters_screen, info_screen, help_screen;

struct view {
    const struct screen *screen;
    struct scope scope;
    char *crumb; /* names this step of the zoom */
    struct grid_position position;

    /* Choices. */
    struct query query;           /* of a table */
    enum column table_order;      /* COLUMN_COUNT: the natural one */
    bool heaviest_first;          /* in a histogram, instead of by address */
    uint64_t bin_count, bin_size; /* 0: automatic */
    enum event_order event_order;
    bool reverse;
    struct event event; /* the one shown in detail */

    /* What the screen loaded. */
    bool loaded;
    struct grid grid;
    struct result result;
    struct events events;
    char *summary;
};

struct app {
    struct trace *trace;
    struct filter *filter;
    struct selection filtered; /* the filter, compiled */
    struct elements *elements;
    uint64_t line_size, page_size;
    enum column weight; /* the measure that a histogram's bars show */
    LIST(struct view *) views;
    char *message;    /* shown until the next key */
    const char *hint; /* shown while a prompt is open */
    bool quit;
};

/* Starts with one view. Returns NULL, or a message; then there is nothing to free. */
char *app_init(struct app *app, struct trace *trace, struct filter *filter);
void app_free(struct app *app);

struct view *app_view(const struct app *app);

/* The new view starts with the scope of the one below. Takes over `crumb`. */
struct view *app_push(struct app *app, const struct screen *screen, char *crumb);
void app_pop(struct app *app);

/* Loads the top view, unless it is up to date. */
void app_load(struct app *app);

/* Call one of these after changing a view's choices. The second keeps the query's result, which
   spares reading the trace again when just its order or its bars change. */
void view_unload(struct view *view);
void view_rearrange(struct view *view);
void view_restart(struct view *view); /* unloads, and goes to the first line */
bool view_has_result(const struct view *view);

void app_each_view(struct app *app, void (*visit)(struct view *view));

/* NULL turns the filter off. If the text is bad, says so and changes nothing. */
void app_set_filter(struct app *app, enum filter_kind kind, const char *text);

/* Takes over `message`. */
void app_say(struct app *app, char *message);

/* The line at the cursor, or NULL. */
const struct grid_line *view_line(const struct view *view);
const struct place *view_place(const struct view *view);

/* The screens' `place`, where the items are the rows of the view's result. */
const struct place *view_row_place(const struct view *view, size_t item);

/* Adds a line for a row of the view's result, with a bar for `measure`. */
void view_add_row(struct view *view, size_t item, enum column measure);

#endif
