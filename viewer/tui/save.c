/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/save.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "viewer/report/sentences.h"
#include "viewer/tui/grid_draw.h"
#include "viewer/tui/prompt.h"

#define NARROWEST_PAGE 132 /* has room for the columns that a small window sheds */

static char *unused_name(void)
{
    for (unsigned number = 1;; number++) {
        char *name = xasprintf("earview-%u.txt", number);
        if (access(name, F_OK) != 0)
            return name;
        free(name);
    }
}

static void print_view(const struct app *app, const struct view *view, FILE *out)
{
    fprintf(out, "%s of %s:", view->screen->name, program_name(app->trace));
    for (size_t index = 0; index < app->views.count; index++)
        fprintf(out, "%s %s", index ? " >" : "", app->views.items[index]->crumb);
    char *texts[] = {filter_describe(app->filter), describe_coverage(app->trace),
                     grid_describe_evidence(&view->grid, app->trace)};
    if (view->summary)
        fprintf(out, " (%s)", view->summary);
    if (texts[0])
        fprintf(out, "\nFilter: %s", texts[0]);
    fprintf(out, "\n%s\n%s\n\n", texts[1], texts[2]);
    for (size_t index = 0; index < ARRAY_SIZE(texts); index++)
        free(texts[index]);

    capture_begin(MAX(COLS, NARROWEST_PAGE));
    grid_print(&view->grid, out);
    capture_end();
}

static bool write_file(const struct app *app, const struct view *view, const char *name)
{
    FILE *out = fopen(name, "wx");
    if (!out)
        return false;
    print_view(app, view, out);
    bool written = !ferror(out);
    if (fclose(out) == 0 && written)
        return true;
    int cause = errno;
    unlink(name);
    errno = cause;
    return false;
}

void save_view(struct app *app, struct view *view, int key)
{
    (void)key;
    char *suggestion = unused_name();
    char *name = prompt(app, "save as", "Saves every line of this screen as text.", suggestion);
    if (name && *name)
        app_say(app, write_file(app, view, name)
                         ? xasprintf("Saved as %s", name)
                         : xasprintf("Cannot save as %s: %s", name, strerror(errno)));
    free(name);
    free(suggestion);
}
