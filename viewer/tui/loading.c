/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/loading.h"

#include <time.h>

#include "viewer/tui/frame.h"
#include "viewer/tui/keys.h"

/* In seconds. A shorter scan shows nothing, and the keys typed meanwhile wait for it. */
#define PATIENCE 0.015
#define REDRAW_INTERVAL 0.2

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Returns whether the scan is to go on. A key that ends it is handled afterwards. */
static bool heed(struct watch *watch, int key)
{
    if (key == KEY_RESIZE)
        return true;
    if (watch->in_background && key_only_moves(key)) {
        keys_handle(watch->app, key);
        return true;
    }
    /* After any other key, these may be meant for a prompt. */
    bool stops = watch->in_background || (key_leaves_view(key) && watch->only_moves_deferred);
    if (stops || key == KEY_ESCAPE)
        terminal_drop_deferred();
    terminal_defer(key);
    watch->only_moves_deferred &= key_only_moves(key);
    return !stops && key != KEY_ESCAPE;
}

static bool report_progress(void *context, double done)
{
    struct watch *watch = context;
    double time = now();
    if (time < watch->start + PATIENCE)
        return true;
    bool redraw = time >= watch->last_drawn + REDRAW_INTERVAL;
    for (int key; (key = terminal_poll()) != ERR; redraw = true)
        if (!heed(watch, key))
            return false;
    if (redraw) {
        frame_draw(watch->app);
        frame_draw_progress(watch->activity, done);
        wrefresh(stdscr);
        watch->last_drawn = time;
    }
    return true;
}

void watch_begin(struct watch *watch)
{
    watch->start = now();
    watch->only_moves_deferred = terminal_deferred_count() == 0;
    watch->app->trace->progress = report_progress;
    watch->app->trace->progress_context = watch;
}

bool watch_end(struct watch *watch)
{
    struct trace *trace = watch->app->trace;
    bool finished = !trace->cancelled;
    trace->progress = NULL;
    trace->cancelled = false;
    return finished;
}

/* Returns false if the user stopped it. */
static bool read_with(struct watch watch, screen_reader *read)
{
    struct view *view = app_view(watch.app);
    struct selection selection = view_selection(watch.app, view);
    watch_begin(&watch);
    if (read)
        read(watch.app, view, &selection);
    selection_free(&selection);
    return watch_end(&watch);
}

static void arrange(struct app *app, struct view *view)
{
    view->screen->arrange(app, view);
    view->state = VIEW_ARRANGED;
    if (view->screen->enter)
        grid_move(&view->grid, &view->position, 0);
}

void load_view(struct app *app)
{
    struct view *view = app_view(app);
    if (view->state == VIEW_UNREAD) {
        bool finished = read_with((struct watch){.app = app, .activity = "Reading the trace"},
                                  view->screen->read);
        if (!finished)
            view_unload(view);
        view->state = finished ? VIEW_READ : VIEW_STOPPED;
        view->findings_pending = finished && view->screen->read_findings;
    }
    if (view->state == VIEW_READ)
        arrange(app, view);
    if (view->state == VIEW_ARRANGED && view->findings_pending && terminal_deferred_count() == 0) {
        struct watch watch = {
            .app = app, .activity = "Looking for findings", .in_background = true};
        if (read_with(watch, view->screen->read_findings)) {
            view->findings_pending = false;
            view_rearrange(view);
            arrange(app, view);
        }
    }
}
