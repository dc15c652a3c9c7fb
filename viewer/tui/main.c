/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview-tui: explores a trace on the screen. */
#include "viewer/profile/meter.h"
#include "viewer/report/command.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/keys.h"
#include "viewer/tui/loading.h"

static void open_as_asked(struct view *view, const struct options *options)
{
    const struct query *query = &options->query;
    view->bin_count = options->bin_count;
    view->bin_size = query->bins.size;
    view->order = options->sort;
    if (query_has_key(query, KEY_ADDRESS)) {
        view->screen = &histogram_screen;
    } else if (query->key_count > 1 || query->keys[0] != KEY_OBJECT ||
               view->order != COLUMN_COUNT) {
        view->screen = &table_screen;
        view->query = *query;
    }
}

static void interact(struct app *app)
{
    app_say(app, trace_warning(app->trace));
    while (!app->quit) {
        load_view(app);
        frame_draw(app);
        int key = terminal_key();
        if (key == ERR)
            return;
        if (key != KEY_RESIZE)
            app_say(app, NULL);
        keys_handle(app, key);
        /* A view that was stopped, left and come back to is wanted again. */
        for (size_t index = 0; index + 1 < app->views.count; index++)
            if (app->views.items[index]->state == VIEW_STOPPED)
                view_unload(app->views.items[index]);
    }
}

static char *run_screens(struct trace *trace, struct options *options)
{
    struct app app;
    char *error = app_init(&app, trace, &options->filter);
    if (error)
        return error;
    stretch_list meter;
    app.meter = &meter;
    error = meter_read(&meter, options->meter_path, trace);
    if (!error && options->format == FORMAT_TEXT &&
        terminal_start(!options->no_color, !options->ascii)) {
        open_as_asked(app_view(&app), options);
        interact(&app);
        terminal_stop();
    } else if (!error) {
        error = report_command.run(trace, options);
    }
    free(meter.items);
    app_free(&app);
    return error;
}

int main(int argc, char **argv)
{
    static const struct command command = {
        .summary = "Explore a trace; ? lists the keys. Off a terminal, print the report instead.",
        .usage = "earview-tui [OPTIONS] [FILTERS] [TRACE]",
        .option_groups = OPTIONS_FORMAT | OPTIONS_QUERY | OPTIONS_SCREEN,
        .run = run_screens};
    return command_main(&command, argc, argv);
}
