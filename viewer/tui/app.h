/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The state of earview-tui: a filter that applies everywhere, and a stack of views, each of which
   zooms in on a row of the one below. */
#ifndef EARVIEW_TUI_APP_H
#define EARVIEW_TUI_APP_H

#include "viewer/chart/address_map.h"
#include "viewer/chart/weight.h"
#include "viewer/profile/profile.h"
#include "viewer/query/events.h"
#include "viewer/query/filter.h"
#include "viewer/tui/details.h"
#include "viewer/tui/grid.h"
#include "viewer/tui/terminal.h"

struct app;
struct screen;
struct view;

/* What the samples of a view have in common, beyond the filter. */
struct scope {
    struct selection selection;
    const struct object *object; /* NULL: any */
    struct range addresses;
};

typedef void key_action(struct app *app, struct view *view, int key);

/* If the user stops it, what it leaves is thrown away. */
typedef void screen_reader(struct app *app, struct view *view, const struct selection *selection);

struct binding {
    int keys[9];
    key_action *action;
    const char *label, *hint; /* on the bottom row, if there is a hint */
    const char *help;
    const struct screen *page; /* that the key opens over the view, and closes */
};

/* One kind of view. All but `name` and `arrange` are optional. */
struct screen {
    const char *name;
    screen_reader *read;          /* runs the view's queries */
    screen_reader *read_findings; /* runs once the rest is on the screen */
    /* Fills the view's empty grid from what was read. */
    void (*arrange)(struct app *app, struct view *view);
    /* Frees the view's `data`. */
    void (*release)(void *data);
    /* Zooms in on a line. A screen without it has no cursor. */
    void (*enter)(struct app *app, struct view *view, const struct grid_line *line);
    void (*sort)(struct app *app, struct view *view); /* steps to the next order */
    /* Says more about the cursor's line; describe_line() is the default. */
    void (*describe)(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details);
    void (*draw_legend)(struct app *app, const struct view *view, struct pen pen);
    const char *legend;             /* in place of that */
    bool shows_shape;               /* of the accesses, rather than their cost */
    const struct binding *bindings; /* its own keys, up to one with no action */
};

extern const struct screen overview_screen, histogram_screen, heat_map_screen, source_screen;
extern const struct screen latency_screen, curve_screen, sharing_screen, events_screen;
extern const struct screen table_screen, cache_line_screen, event_screen;
extern const struct screen filters_screen, info_screen, help_screen, calls_screen;

enum view_state { VIEW_UNREAD, VIEW_STOPPED, VIEW_READ, VIEW_ARRANGED };

struct view {
    const struct screen *screen;
    struct scope scope;
    char *crumb; /* names this step of the zoom */
    struct grid_position position;

    /* Choices. */
    struct query query; /* of a table */
    enum column order;  /* of a table; COLUMN_COUNT: the natural one */
    bool other_order;   /* the second of a screen's two orders */
    bool other_axis;    /* the second of a screen's two forms */
    bool reverse;
    enum column own_weight;       /* in place of the app's; 0: none */
    uint64_t bin_count, bin_size; /* 0: automatic */
    int source_context;           /* the power of two by which the usual context is scaled */
    size_t first_figure;          /* of the calls, counting those that are known */
    struct place subject;         /* what the cursor opens on, where it is known */
    struct event event;           /* the one shown in detail */

    enum view_state state;
    bool findings_pending;
    size_t lines_of_findings;
    struct result result;
    void *data;
    struct grid grid;
    char *summary;

    struct view *parked; /* the screens that were switched away from; their scope is not theirs */
};

struct app {
    struct trace *trace;
    struct filter *filter;
    struct selection filtered; /* the filter, compiled */
    const stretch_list *meter;
    struct geometry geometry;
    enum column weight, shape_weight; /* what bars and heat show; see view_weight() */
    LIST(struct view *) views;
    char *search;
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

/* The measure that a view weighs by, which m changes. */
enum column *view_weight(struct app *app, struct view *view);

/* The scope and the filter together. The caller frees it. */
struct selection view_selection(const struct app *app, const struct view *view);

/* Call one of these after changing a view's choices. The first keeps what was read, which spares
   reading the trace again when just the order or the bars change. */
void view_rearrange(struct view *view);
void view_unload(struct view *view);
void view_restart(struct view *view); /* unloads, and forgets the cursor */

/* Call this when the view's samples change. It unloads the parked screens too. */
void view_invalidate(struct view *view);
void view_drop_parked(struct view *view);

/* Shows the same samples on another screen, as that was left if it was shown before. */
void view_show(struct view *view, const struct screen *screen);

void app_each_view(struct app *app, void (*visit)(struct view *view));

/* Takes over `message`. */
void app_say(struct app *app, char *message);

/* The line at the cursor, or NULL. */
const struct grid_line *view_line(const struct view *view);

#endif
