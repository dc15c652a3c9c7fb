/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Annotated source: every file that has samples, the costliest first, with the totals of each line
   in the margin. */
#include <inttypes.h>

#include "viewer/query/readable.h"
#include "viewer/support/text.h"
#include "viewer/tui/editor.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/marking.h"
#include "viewer/tui/rows.h"
#include "viewer/tui/source_file.h"
#include "viewer/tui/zoom.h"

#define USUAL_CONTEXT 8 /* lines shown around one with samples */
#define WIDEST_CONTEXT_STEP 12
#define MOST_FILES 64

struct annotated_file {
    struct source_file source;
    LIST(const struct row *) rows; /* by line */
};

struct annotation {
    LIST(struct annotated_file) files;
    LIST(const struct row *) unplaced;
};

static int compare_lines(const void *a, const void *b)
{
    return COMPARE((*(const struct row *const *)a)->place.site->line_number,
                   (*(const struct row *const *)b)->place.site->line_number);
}

/* NULL if the site has no source line, or too many files cost more. */
static struct annotated_file *file_of(struct annotation *annotation, const struct trace *trace,
                                      const struct site *site)
{
    if (!site->file || site->line_number == 0 || site->line_number > UINT32_MAX)
        return NULL;
    for (size_t index = 0; index < annotation->files.count; index++) {
        const struct site *first = annotation->files.items[index].rows.items[0]->place.site;
        if (first->file == site->file && first->directory == site->directory)
            return &annotation->files.items[index];
    }
    if (annotation->files.count == MOST_FILES)
        return NULL;
    LIST_ADD(annotation->files, (struct annotated_file){.source = source_file_read(trace, site)});
    return &annotation->files.items[annotation->files.count - 1];
}

static void read_lines(struct app *app, struct view *view, const struct selection *selection)
{
    struct annotation *annotation = view->data = xcalloc(1, sizeof *annotation);
    struct query query = {.key_count = 1, .keys = {KEY_LINE}, .find_objects = true};
    view->result = query_run(&query, app->trace, selection);
    weigh(&view->result, app->weight);
    result_sort(&view->result, view->result.ranking, false);
    for (size_t index = 0; index < view->result.rows.count; index++) {
        const struct row *row = &view->result.rows.items[index];
        struct annotated_file *file = file_of(annotation, app->trace, row->place.site);
        if (file)
            LIST_ADD(file->rows, row);
        else
            LIST_ADD(annotation->unplaced, row);
    }
    for (size_t index = 0; index < annotation->files.count; index++)
        LIST_SORT(annotation->files.items[index].rows, compare_lines);
}

static void release(void *data)
{
    struct annotation *annotation = data;
    for (size_t index = 0; index < annotation->files.count; index++) {
        source_file_free(&annotation->files.items[index].source);
        free(annotation->files.items[index].rows.items);
    }
    free(annotation->files.items);
    free(annotation->unplaced.items);
    free(annotation);
}

static bool looks_changed(const struct annotated_file *file)
{
    size_t fitting = 0;
    for (size_t index = 0; index < file->rows.count; index++) {
        const struct site *site = file->rows.items[index]->place.site;
        if (source_file_line_of(&file->source, site) > file->source.lines.count)
            return true;
        fitting += source_file_fits(&file->source, site);
    }
    /* A macro can hide the names on some lines. */
    return 2 * fitting < file->rows.count;
}

static void add_warning(struct grid *grid, const struct annotated_file *file)
{
    const struct source_file *source = &file->source;
    if (source->problem)
        grid_add_paragraph(grid, LINE_WARNING,
                           xasprintf("Cannot read %s: %s. These are the accesses that the trace "
                                     "names; a copy of the file beside the trace would be shown.",
                                     source->path, source->problem));
    else if (looks_changed(file))
        grid_add_paragraph(grid, LINE_WARNING,
                           xstrdup("This file looks changed: its lines lack the accesses that the "
                                   "trace puts there."));
    else if (source->newer)
        grid_add_paragraph(grid, LINE_WARNING,
                           xstrdup("This file is newer than the run: lines may have moved."));
}

/* `row` is NULL for a line with no samples. */
static void add_line(struct view *view, size_t file, uint64_t number, const struct row *row,
                     const char *text)
{
    struct grid *grid = &view->grid;
    if (row) {
        add_row_line(grid, &view->result, row);
        add_weight_cells(grid);
        add_measure_cells(grid);
        sheet_add_text(&grid->sheet, row->place.object->name);
    } else {
        grid_add_line(grid, (struct grid_line){0});
    }
    struct grid_line *line = &grid->lines.items[grid->lines.count - 1];
    line->item = file << 32 | (uint32_t)number;
    while (grid->sheet.rows.items[grid->lines.count - 1].count + 2 < grid->sheet.column_count)
        sheet_add_text(&grid->sheet, NULL);
    sheet_add_value(&grid->sheet, integer_value(VALUE_ID, number));
    sheet_add_text(&grid->sheet, text);
}

/* Adds the lines with no samples from `first` to just before `end`. */
static void add_context(struct view *view, size_t file, uint64_t first, uint64_t end)
{
    const struct annotation *annotation = view->data;
    const struct source_file *source = &annotation->files.items[file].source;
    uint64_t context = (uint64_t)USUAL_CONTEXT << view->source_context;
    uint64_t fold_start = first == 1 ? first : first + context;
    uint64_t fold_end = end == UINT64_MAX ? end : end - MIN(end, context);
    end = MIN(end, source->lines.count + 1);
    fold_end = MIN(fold_end, end);
    for (uint64_t number = first; number < end; number++) {
        if (number == fold_start && fold_end > fold_start + 1) {
            grid_add_note(&view->grid, LINE_GAP,
                          xasprintf("%" PRIu64 " lines with no samples", fold_end - fold_start));
            number = fold_end - 1;
        } else {
            add_line(view, file, number, NULL, source->lines.items[number - 1]);
        }
    }
}

static void add_file(struct view *view, size_t index)
{
    const struct annotated_file *file = &((struct annotation *)view->data)->files.items[index];
    grid_add_note(&view->grid, LINE_HEADING, xstrdup(file->source.path));
    add_warning(&view->grid, file);
    uint64_t next = 1;
    for (size_t item = 0; item < file->rows.count; item++) {
        const struct row *row = file->rows.items[item];
        uint64_t number = source_file_line_of(&file->source, row->place.site);
        add_context(view, index, next, number);
        add_line(view, index, number, row,
                 number <= file->source.lines.count ? file->source.lines.items[number - 1]
                                                    : row->place.site->expression);
        next = number + 1;
    }
    add_context(view, index, next, UINT64_MAX);
}

static void place_cursor(struct view *view)
{
    const struct grid *grid = &view->grid;
    size_t found = grid_longest_bar(grid);
    for (size_t index = 0; view->subject.site->line && index < grid->lines.count; index++) {
        const struct place *place = grid->lines.items[index].place;
        if (place && place->site->line == view->subject.site->line)
            found = index;
    }
    grid_jump(grid, &view->position, found, frame_page_rows());
}

static void arrange(struct app *app, struct view *view)
{
    const struct annotation *annotation = view->data;
    struct grid *grid = &view->grid;
    weigh(&view->result, app->weight);
    add_weight_columns(grid, &view->result);
    grid->importance[0] = IMPORTANCE_MEDIUM;
    add_measure_columns(grid, &view->result, 1, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "object", NULL, false, IMPORTANCE_MEDIUM);
    grid_add_column(grid, "line", NULL, true, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid->stretched_column = grid->sheet.column_count;

    for (size_t index = 0; index < annotation->files.count; index++)
        add_file(view, index);
    if (annotation->unplaced.count > 0)
        grid_add_note(grid, LINE_HEADING, xstrdup("Not annotated"));
    for (size_t index = 0; index < MIN(annotation->unplaced.count, MOST_ROWS); index++) {
        const struct row *row = annotation->unplaced.items[index];
        const char *line = row->place.site->line;
        add_line(view, MOST_FILES, NOT_KNOWN, row, line ? line : "code with no source line");
    }
    add_rest_note(grid, annotation->unplaced.count);
    if (!view->position.placed)
        place_cursor(view);
}

/* NULL for a line that is in none. */
static const struct annotated_file *file_at(const struct view *view, const struct grid_line *line)
{
    const struct annotation *annotation = view->data;
    size_t file = line ? line->item >> 32 : MOST_FILES;
    return file < annotation->files.count ? &annotation->files.items[file] : NULL;
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    (void)app;
    const struct annotated_file *file = file_at(view, line);
    if (file)
        details->title =
            xasprintf("%s:%" PRIu32, lbasename(file->source.path), (uint32_t)line->item);
    if (file && line->row)
        details->title = reconcat(details->title, details->title, ", costliest in ",
                                  line->place->object->name, NULL);
    if (line->row)
        describe_line(line, details);
    else
        details_add(details, "no samples");
}

/* The file's heading may be scrolled away, and its warning must not be. */
static void draw_legend(struct app *app, const struct view *view, struct pen pen)
{
    const struct annotated_file *file = file_at(view, view_line(view));
    const char *warning = NULL;
    if (file && file->source.problem)
        warning = "could not be read";
    else if (file && looks_changed(file))
        warning = "looks changed since the run";
    else if (file && file->source.newer)
        warning = "is newer than the run: lines may have moved";
    if (warning)
        pen_print(&pen, STYLE_ALERT, "%s %s.", lbasename(file->source.path), warning);
    else
        frame_draw_evidence(app, view, pen);
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    (void)line;
    zoom_to_overview(app, view, '\n');
}

/* Ties are taken in the order of the screen. */
static bool is_cooler(const struct grid *grid, size_t a, size_t b)
{
    double difference = grid->lines.items[a].bar - grid->lines.items[b].bar;
    return difference < 0 || (difference == 0 && a > b);
}

static void step_by_heat(struct app *app, struct view *view, int key)
{
    const struct grid *grid = &view->grid;
    const struct grid_line *line = view_line(view);
    bool cooler = key == ']';
    size_t cursor = view->position.cursor;
    size_t found = SIZE_MAX;
    for (size_t index = 0; line && index < grid->lines.count; index++) {
        bool ahead = !line->row || (index != cursor && is_cooler(grid, index, cursor) == cooler);
        bool nearer = found == SIZE_MAX || is_cooler(grid, found, index) == (cooler || !line->row);
        if (grid->lines.items[index].row && ahead && nearer)
            found = index;
    }
    if (found != SIZE_MAX)
        grid_jump(grid, &view->position, found, frame_page_rows());
    else
        app_say(app, xasprintf("No line is %s.", cooler ? "cooler" : "hotter"));
}

static void change_context(struct app *app, struct view *view, int key)
{
    const struct grid_line *line = view_line(view);
    size_t item = line ? line->item : 0;
    view->source_context =
        MIN(MAX(view->source_context + (key == '-' ? -2 : 2), 0), WIDEST_CONTEXT_STEP);
    view_rearrange(view);
    arrange(app, view);
    view->state = VIEW_ARRANGED;
    size_t found = grid_longest_bar(&view->grid);
    for (size_t index = 0; index < view->grid.lines.count; index++)
        if (view->grid.lines.items[index].item == item)
            found = index;
    grid_jump(&view->grid, &view->position, found, frame_page_rows());
}

static void edit(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct annotated_file *file = file_at(view, view_line(view));
    if (!file || file->source.problem) {
        app_say(app, xstrdup("There is no file to edit here."));
        return;
    }
    app_say(app, run_editor(file->source.path, (uint32_t)view_line(view)->item));
    view_unload(view);
}

static void add_region(struct app *app, struct view *view, int key)
{
    (void)key;
    const struct annotated_file *file = file_at(view, view_line(view));
    if (!file || file->source.problem)
        app_say(app, xstrdup("There is no file to mark here."));
    else if (mark_region(app, view, &file->source))
        app_each_view(app, view_invalidate);
}

static const struct binding bindings[] = {
    {{']', '['}, step_by_heat, "] [", "hot lines", .help = "go to the next cooler or hotter line"},
    {{'+', '-', '='}, change_context, .help = "show more or fewer of the lines around"},
    {{'e'}, edit, "e", "edit", .help = "open this line in $VISUAL or $EDITOR"},
    {{'R'}, add_region, "R", "region", .help = "select lines, and mark them as a region"},
    {.action = NULL}};

const struct screen source_screen = {.name = "Source",
                                     .read = read_lines,
                                     .arrange = arrange,
                                     .release = release,
                                     .enter = enter,
                                     .describe = describe,
                                     .draw_legend = draw_legend,
                                     .bindings = bindings};
