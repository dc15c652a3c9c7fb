/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview-tui: explores a trace on the screen. */
#include "viewer/report/command.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/histogram.h"
#include "viewer/tui/keys.h"

static void open_as_asked(struct view *view, const struct options *options)
{
    if (query_has_key(&options->query, KEY_ADDRESS))
        view->screen = &histogram_screen;
    else
        view->query = options->query;
    view->table_order = options->sort;
    histogram_set_bins(view, options->bin_count, options->query.bins.size);
}

static void interact(struct app *app)
{
    app_say(app, trace_warning(app->trace));
    while (!app->quit) {
        if (!app_view(app)->loaded)
            frame_show_busy();
        app_load(app);
        frame_draw(app);
        int key = terminal_key();
        if (key == ERR)
            return;
        if (key != KEY_RESIZE)
            app_say(app, NULL);
        keys_handle(app, key);
    }
}

static char *run_screens(struct trace *trace, struct options *options)
{
    struct app app;
    char *error = app_init(&app, trace, &options->filter);
    if (error)
        return error;
    if (options->format == FORMAT_TEXT && terminal_start(!options->no_color, !options->ascii)) {
        open_as_asked(app_view(&app), options);
        interact(&app);
        terminal_stop();
    } else {
        error = report_command.run(trace, options);
    }
    app_free(&app);
    return error;
}

int main(int argc, char **argv)
{
    static const struct command command = {
        .summary = "Explore a trace; ? lists the keys. Off a terminal, print the report instead.",
        .usage = "earview-tui [OPTIONS] [FILTERS] [TRACE]",
        .option_groups = OPTIONS_QUERY | OPTIONS_SCREEN,
        .run = run_screens};
    return command_main(&command, argc, argv);
}
