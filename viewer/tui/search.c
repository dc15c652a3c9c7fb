/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/search.h"

#include "viewer/tui/frame.h"
#include "viewer/tui/prompt.h"

/* Looks at every line once, from the one `skip` lines past the cursor, and around the end. */
static bool find(struct view *view, const char *text, size_t skip, bool backwards)
{
    size_t count = view->grid.lines.count;
    for (size_t step = skip; step < count + skip; step++) {
        size_t line = (view->position.cursor + (backwards ? 2 * count - step : step)) % count;
        if (grid_line_matches(&view->grid, line, text)) {
            grid_jump(&view->grid, &view->position, line, frame_page_rows());
            return true;
        }
    }
    return false;
}

static void follow(struct app *app, const char *text, void *start)
{
    struct view *view = app_view(app);
    view->position = *(const struct grid_position *)start;
    app->hint = !*text || find(view, text, 0, false) ? "n and N find the next and the previous."
                                                     : "Not found.";
}

void start_search(struct app *app, struct view *view, int key)
{
    (void)key;
    struct grid_position start = view->position;
    char *text = prompt_live(
        app, &(struct question){
                 .text = "search", .hint = "Any letter case.", .typed = follow, .context = &start});
    view->position = start;
    if (!text || !*text) {
        free(text);
        return;
    }
    free(app->search);
    app->search = text;
    if (!find(view, text, 0, false))
        app_say(app, xasprintf("No '%s' on this screen.", text));
}

void repeat_search(struct app *app, struct view *view, int key)
{
    if (!app->search)
        app_say(app, xstrdup("Press / to search."));
    else if (!find(view, app->search, 1, key == 'N'))
        app_say(app, xasprintf("No '%s' on this screen.", app->search));
}
