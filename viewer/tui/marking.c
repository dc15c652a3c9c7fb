/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/marking.h"

#include <string.h>

#include "viewer/mark/edit.h"
#include "viewer/support/text.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/prompt.h"

#define PREVIEW_CONTEXT 3

struct preview {
    const struct source_file *shown;
    const struct source *source;
    struct line_range range;
};

static long lines_moved_by(int key)
{
    return key == KEY_DOWN || key == 'j' ? 1
           : key == KEY_UP || key == 'k' ? -1
           : key == KEY_NPAGE            ? frame_page_rows()
           : key == KEY_PPAGE            ? -frame_page_rows()
                                         : 0;
}

static void dim_all_but(struct grid *grid, size_t first, size_t last)
{
    for (size_t index = 0; index < grid->lines.count; index++)
        grid->lines.items[index].faint = index < first || index > last;
}

static void draw_selection(struct app *app, struct line_range range, char *problem)
{
    char *hint = problem ? xasprintf("No region yet: %s.", problem)
                         : xasprintf("Lines %zu-%zu can be a region.", range.from, range.to);
    app->hint = hint;
    frame_draw(app);
    app->hint = NULL;
    free(hint);
    struct pen pen = pen_for_row(LINES - 1);
    pen_fill(pen, STYLE_PLAIN, " ");
    pen_write(&pen, STYLE_ACCENT, "Up, Down select lines  Enter preview  Esc cancel");
}

/* False if the user gives up. */
static bool select_lines(struct app *app, struct view *view, const struct source *source,
                         struct line_range *range)
{
    struct grid *grid = &view->grid;
    size_t anchor = view->position.cursor, start = view_line(view)->item;
    bool fits = false;
    int key = 0;
    while (key != KEY_ESCAPE && key != ERR && !(fits && (key == '\n' || key == 'R'))) {
        struct grid_position before = view->position;
        grid_move(grid, &view->position, lines_moved_by(key));
        if (view_line(view)->item >> 32 != start >> 32)
            view->position = before;
        size_t cursor = view->position.cursor, item = view_line(view)->item;
        dim_all_but(grid, MIN(anchor, cursor), MAX(anchor, cursor));
        *range = (struct line_range){(uint32_t)MIN(start, item), (uint32_t)MAX(start, item)};
        char *problem = fit_region(source, range);
        fits = !problem;
        draw_selection(app, *range, problem);
        free(problem);
        key = terminal_key();
    }
    dim_all_but(grid, 0, SIZE_MAX);
    return key == '\n' || key == 'R';
}

static void add_lines(struct grid *grid, const struct source_file *file, size_t from, size_t to)
{
    for (size_t number = from; number <= MIN(to, file->lines.count); number++)
        grid_add_note(grid, LINE_STATEMENT,
                      xasprintf("  %5zu  %s", number, file->lines.items[number - 1]));
}

static void add_marker(struct grid *grid, const struct source *source, enum marker marker,
                       const char *name)
{
    char *text = marker_text(source, marker, name);
    text_sanitize(text, false);
    grid_add_note(grid, LINE_WARNING, concat("+        ", text, NULL));
    free(text);
}

static void show_preview(struct app *app, const char *name, void *context)
{
    const struct preview *preview = context;
    size_t from = preview->range.from, to = preview->range.to;
    size_t half = (size_t)MAX(frame_page_rows() / 2 - PREVIEW_CONTEXT - 2, 1);
    struct grid *grid = &app_view(app)->grid;
    grid_free(grid);
    *grid = (struct grid){0};
    grid_add_note(grid, LINE_HEADING, xstrdup(preview->shown->path));
    add_lines(grid, preview->shown, from - MIN(from - 1, PREVIEW_CONTEXT), from - 1);
    add_marker(grid, preview->source, MARKER_BEGIN, name);
    if (to - from > 2 * half) {
        add_lines(grid, preview->shown, from, from + half - 1);
        grid_add_note(grid, LINE_GAP, xasprintf("%zu more lines", to - from + 1 - 2 * half));
        from = to - half + 1;
    }
    add_lines(grid, preview->shown, from, to);
    add_marker(grid, preview->source, MARKER_END, NULL);
    add_lines(grid, preview->shown, to + 1, to + PREVIEW_CONTEXT);
}

/* NULL if the user does not agree. */
static char *ask_for_name(struct app *app, struct preview *preview)
{
    static const struct screen screen = {.name = "Preview"};
    app_push(app, &screen, xstrdup("new region"))->state = VIEW_ARRANGED;
    show_preview(app, "", preview);
    struct question question = {.text = "name (optional)",
                                .hint = "Enter writes the two lines marked + to the file.",
                                .typed = show_preview,
                                .context = preview};
    char *name, *problem = NULL;
    while ((name = prompt_live(app, &question))) {
        free(problem);
        question.hint = problem = check_region_name(name);
        if (!problem)
            break;
        free(name);
    }
    free(problem);
    app_pop(app);
    return name;
}

static char *write_region(const struct source *source, struct line_range range, const char *name)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (out)
        write_marked(source, range, name, out);
    if (!out || fclose(out) != 0)
        xmalloc_failed(source->size);
    char *error = source_replace(source, bytes, size);
    free(bytes);
    return error;
}

bool mark_region(struct app *app, struct view *view, const struct source_file *file)
{
    struct source source;
    struct preview preview = {file, &source, {0, 0}};
    char *error = source_read(&source, file->path), *name = NULL;
    if (!error && (source.status.st_mtim.tv_sec != file->modified.tv_sec ||
                   source.status.st_mtim.tv_nsec != file->modified.tv_nsec))
        error = xstrdup("The file has changed; r loads it again.");
    if (!error && select_lines(app, view, &source, &preview.range))
        name = ask_for_name(app, &preview);
    if (name)
        error = write_region(&source, preview.range, name);
    bool is_written = name && !error;
    if (is_written) {
        source_file_note_new_line(file, preview.range.to + 1);
        source_file_note_new_line(file, preview.range.from);
        app_say(app, xstrdup("The region is added. Rebuild and run to record it."));
    } else if (error) {
        text_sanitize(error, false);
        app_say(app, error);
    }
    free(name);
    source_free(&source);
    return is_written;
}
