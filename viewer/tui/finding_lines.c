/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/finding_lines.h"

#include "viewer/query/readable.h"
#include "viewer/tui/zoom.h"

void add_finding_lines(struct grid *grid, const struct findings *findings, bool pending)
{
    grid_add_line(grid, (struct grid_line){.kind = LINE_HEADING,
                                           .text = xstrdup("Findings"),
                                           .remark = findings && findings->list.count > 0
                                                         ? xstrdup("time lost (estimated)")
                                                         : NULL});
    if (!findings) {
        grid_add_note(grid, LINE_NOTE,
                      xstrdup(pending ? "Looking..." : "Stopped. Press r to look again."));
        return;
    }
    if (findings->list.count == 0)
        grid_add_note(
            grid, LINE_NOTE,
            xstrdup(findings->questions.count > 0
                        ? "None, but this trace cannot settle all: see the end of this screen."
                        : "None: no known pattern stands out."));
    for (size_t index = 0; index < findings->list.count; index++) {
        const struct finding *finding = &findings->list.items[index];
        char *remark = xasprintf("%s  %6s", finding->location ? finding->location : "",
                                 finding->is_remark ? "remark" : READABLE(finding->share));
        grid_add_line(grid, (struct grid_line){.kind = LINE_TEXT,
                                               .text = concat(READABLE_INTEGER(VALUE_ID, index + 1),
                                                              " ", finding->title, NULL),
                                               .remark = remark,
                                               .item = index,
                                               .place = &finding->place});
    }
}

void add_open_questions(struct grid *grid, const struct findings *findings)
{
    if (findings->questions.count > 0)
        grid_add_note(grid, LINE_HEADING, xstrdup("What this trace cannot settle"));
    for (size_t index = 0; index < findings->questions.count; index++)
        grid_add_paragraph(grid, LINE_NOTE, xstrdup(findings->questions.items[index]));
}

void describe_finding(const struct finding *finding, struct details *details)
{
    details->title = xstrdup(finding->kind);
    if (finding->threads && *finding->threads)
        details->title =
            reconcat(details->title, details->title, ", threads ", finding->threads, NULL);
    if (finding->time_lost.kind != VALUE_UNKNOWN)
        details->title = reconcat(details->title, details->title, ", about ",
                                  READABLE(finding->time_lost), " lost", NULL);
    details->wrapped = true;
    details_add(details, "Try: %s", finding->advice);
    details_add(details, "%s", finding->evidence);
}

void open_evidence(struct app *app, const struct finding *finding)
{
    const struct place *place = &finding->place;
    struct view *view = app_push(app, &source_screen, xstrdup(finding->title));
    switch (finding->view) {
    case SHOW_CACHE_LINE:
        view->screen = &cache_line_screen;
        view->subject = *place;
        if (place->address == NOT_KNOWN)
            narrow_to_same(app, view, KEY_OBJECT, place);
        break;
    case SHOW_SOURCE:
        view->subject = *place;
        break;
    case SHOW_ADDRESSES:
        view->screen = &heat_map_screen;
        view->other_axis = true;
        narrow_to_same(app, view, KEY_OBJECT, place);
        break;
    case SHOW_THREADS:
        view->screen = &table_screen;
        view->query.keys[0] = KEY_THREAD;
        view->own_weight = MEASURE_ACCESSES;
        narrow_to_same(app, view, KEY_REGION, place);
        break;
    }
}
