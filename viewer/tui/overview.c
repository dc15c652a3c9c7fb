/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The overview: findings, then the costliest objects, source lines, threads and regions. */
#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"
#include "viewer/tui/finding_lines.h"
#include "viewer/tui/rows.h"
#include "viewer/tui/zoom.h"

#define OTHER_ROWS 16 /* the frame, the headings and a few findings */

static const struct section {
    const char *heading;
    enum column key, detail;
    int fewest_rows;
} sections[] = {
    {"Objects", KEY_OBJECT, DETAIL_ORIGIN, 5}, {"Source lines", KEY_LINE, DETAIL_EXPRESSION, 3},
    {"Threads", KEY_THREAD, COLUMN_COUNT, 4},  {"Regions", KEY_REGION, COLUMN_COUNT, 3},
    {"Ranks", KEY_RANK, COLUMN_COUNT, 4},
};
#define SECTION_COUNT ARRAY_SIZE(sections)

struct overview {
    struct result results[SECTION_COUNT];
    struct findings findings;
    bool has_findings;
};

static void read_totals(struct app *app, struct view *view, const struct selection *selection)
{
    struct overview *overview = view->data = xcalloc(1, sizeof *overview);
    /* The ranks come last. */
    size_t count = SECTION_COUNT - (app->trace->catalog.processes.entries.count <= 1);
    struct query_task tasks[SECTION_COUNT];
    for (size_t index = 0; index < count; index++)
        tasks[index] = (struct query_task){
            .query = {.key_count = 1, .keys = {sections[index].key}, .find_sites = true},
            .selection = selection};
    queries_run(tasks, count, app->trace);
    for (size_t index = 0; index < count; index++)
        overview->results[index] = tasks[index].result;
}

static void read_findings(struct app *app, struct view *view, const struct selection *selection)
{
    struct overview *overview = view->data;
    struct findings findings = findings_find(app->trace, selection);
    overview->has_findings = !app->trace->cancelled;
    if (overview->has_findings)
        overview->findings = findings;
    else
        findings_free(&findings);
}

static void release(void *data)
{
    struct overview *overview = data;
    for (size_t index = 0; index < SECTION_COUNT; index++)
        result_free(&overview->results[index]);
    findings_free(&overview->findings);
    free(overview);
}

static void add_row(struct grid *grid, const struct section *section, const struct result *result,
                    const struct row *row)
{
    struct value name = place_value(&row->place, section->key);
    add_row_line(grid, result, row);
    if (name.kind == VALUE_TEXT)
        sheet_add_text(&grid->sheet, name.text);
    else if (name.kind == VALUE_UNKNOWN)
        sheet_add_text(&grid->sheet, section->key == KEY_REGION ? "[none]" : "[unknown]");
    else
        grid_add_own_cell(grid,
                          concat(column_definitions[section->key].name, " ", READABLE(name), NULL));
    sheet_add_text(&grid->sheet, place_value(&row->place, section->detail).text);
    add_weight_cells(grid);
    add_measure_cells(grid);
}

static void add_section(struct view *view, size_t index)
{
    const struct section *section = &sections[index];
    struct result *result = &((struct overview *)view->data)->results[index];
    struct grid *grid = &view->grid;
    size_t count = result->rows.count;
    size_t limit = (size_t)MAX((LINES - OTHER_ROWS) / 3, section->fewest_rows);
    size_t shown = count <= limit + 1 ? count : limit;
    bool by_number = column_is_numeric(section->key) && shown == count;
    enum column weight = grid->weighed->ranking;
    result_sort(result, by_number ? section->key : weight, false);
    result_rank_by(result, weight);

    grid_add_line(grid, (struct grid_line){.kind = LINE_HEADING,
                                           .text = xstrdup(section->heading),
                                           .titled = index == 0});
    for (size_t row = 0; row < shown; row++)
        add_row(grid, section, result, &result->rows.items[row]);
    if (shown == count)
        return;
    double rest = 0;
    for (size_t row = shown; row < count; row++)
        rest += value_number(result_value(result, &result->rows.items[row], MEASURE_SHARE));
    grid_add_line(grid, (struct grid_line){
                            .kind = LINE_TEXT,
                            .text = xasprintf("%s more, with %.1f%%",
                                              READABLE_INTEGER(VALUE_COUNT, count - shown), rest),
                            .faint = true,
                            .result = result});
}

static char *summarize(const struct app *app, const struct overview *overview)
{
    const char *engine = catalog_setting(&app->trace->catalog, "engine");
    const char *event = catalog_setting(&app->trace->catalog, "event");
    uint64_t samples = overview->results[0].totals.samples;
    return xasprintf("%s, %s sample%s; engine %s, event %s", program_name(app->trace),
                     READABLE_INTEGER(VALUE_COUNT, samples), plural(samples),
                     engine ? engine : "unknown", event ? event : "unknown");
}

static void add_coverage(struct grid *grid, const struct trace *trace)
{
    struct value covered = covered_share(trace);
    struct value unseen = unseen_share(trace);
    if (unseen.kind != VALUE_UNKNOWN)
        grid_add_note(grid, LINE_NOTE,
                      xasprintf("Covered: %s of the run; in unseen code: %s of that (estimates)",
                                READABLE(covered), READABLE(unseen)));
    else if (covered.kind != VALUE_UNKNOWN)
        grid_add_note(grid, LINE_NOTE,
                      xasprintf("Covered: %s of the run (estimated)", READABLE(covered)));
}

static void arrange(struct app *app, struct view *view)
{
    struct overview *overview = view->data;
    struct result *objects = &overview->results[0];
    struct grid *grid = &view->grid;
    view->summary = summarize(app, overview);
    if (objects->rows.count == 0)
        return;
    weigh(objects, app->weight);
    grid->titles_in_headings = true;
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_ESSENTIAL);
    grid_add_column(grid, NULL, NULL, false, IMPORTANCE_MEDIUM);
    add_weight_columns(grid, objects);
    add_measure_columns(grid, objects, 2, IMPORTANCE_HIGH);

    if (app->views.count == 1)
        add_coverage(grid, app->trace);
    add_finding_lines(grid, overview->has_findings ? &overview->findings : NULL,
                      view->findings_pending);
    /* Findings arrive late, above a cursor that may have been moved. */
    if (view->position.placed && view->position.cursor >= view->lines_of_findings)
        view->position.cursor += grid->lines.count - view->lines_of_findings;
    view->lines_of_findings = grid->lines.count;
    if (!view->position.placed)
        view->position.cursor = 0;

    for (size_t index = 0; index < SECTION_COUNT; index++)
        if (overview->results[index].rows.count > 0)
            add_section(view, index);
    if (overview->has_findings)
        add_open_questions(grid, &overview->findings);
    grid->full_bar = 100;
}

static const struct finding *finding_of(const struct view *view, const struct grid_line *line)
{
    const struct overview *overview = view->data;
    return line->result ? NULL : &overview->findings.list.items[line->item];
}

static void enter(struct app *app, struct view *view, const struct grid_line *line)
{
    if (line->row)
        zoom_to_line(app, view, line);
    else if (line->result)
        app_push(app, &table_screen, xstrdup("table"))->query = line->result->query;
    else
        open_evidence(app, finding_of(view, line));
}

static void describe(struct app *app, const struct view *view, const struct grid_line *line,
                     struct details *details)
{
    (void)app;
    if (line->row)
        describe_line(line, details);
    else if (line->result)
        details_add(details, "Enter lists them all.");
    else
        describe_finding(finding_of(view, line), details);
}

const struct screen overview_screen = {.name = "Overview",
                                       .read = read_totals,
                                       .read_findings = read_findings,
                                       .arrange = arrange,
                                       .release = release,
                                       .enter = enter,
                                       .describe = describe};
