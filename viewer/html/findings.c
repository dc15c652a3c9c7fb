/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's findings, each with the evidence that it opens on. */
#include <inttypes.h>

#include "viewer/chart/line_uses.h"
#include "viewer/html/parts.h"

#define MOST_EVIDENCE_ROWS 64
#define MOST_FINDINGS_WITH_EVIDENCE 20 /* each can take a scan */

static json_t *use_json(struct page *page, const struct line_uses *uses, const struct line_use *use)
{
    char parts[LINE_PARTS + 1] = {0};
    for (int part = 0; part < LINE_PARTS; part++)
        parts[part] = use->parts >> part & 1 ? '1' : '0';
    struct range bytes = bytes_of_parts(uses->line, use->parts);
    return json_pack(
        "{sososbsssoso}", "thread", readable_json(place_value(&use->place, KEY_THREAD)), "data",
        own_text_json(elements_label(page->geometry.elements, use->place.object, bytes, bytes)),
        "store", use->store, "parts", parts, "accesses",
        readable_json(real_value(VALUE_ESTIMATE, use->accesses)), "line",
        readable_json(place_value(&use->place, KEY_LINE)));
}

static json_t *cache_line_json(struct page *page, const struct place *place)
{
    struct range line = bin_of((struct bins){0, page->geometry.line_size}, place->address);
    struct selection selection = {0};
    selection_require_all(&selection, page->selection);
    selection_require_range(&selection, EAR_COLUMN_ADDRESS, line);
    if (place->process != NOT_KNOWN)
        selection_require_range(&selection, EAR_COLUMN_PROCESS,
                                (struct range){place->process, place->process});
    struct line_uses uses = find_line_uses(page->trace, &selection, line);
    json_t *rows = json_array();
    for (size_t index = 0; index < MIN(uses.list.count, MOST_EVIDENCE_ROWS); index++)
        json_array_append_new(rows, use_json(page, &uses, &uses.list.items[index]));
    json_t *json =
        json_pack("{sosIsosssb}", "address", own_text_json(xasprintf("0x%" PRIx64, line.first)),
                  "size", (json_int_t)page->geometry.line_size, "uses", rows, "verdict",
                  describe_sharing(&uses), "counted", uses.epochs > 0);
    free(uses.list.items);
    selection_free(&selection);
    return json;
}

/* The samples that share `subject` with the place, by `key`. */
static json_t *breakdown_json(struct page *page, const struct place *place, enum column subject,
                              enum column key)
{
    struct selection selection = {0};
    selection_require_all(&selection, page->selection);
    selection_require_same(&selection, &page->trace->catalog, subject, place);
    struct result result =
        query_run(&(struct query){.key_count = 1, .keys = {key}}, page->trace, &selection);
    const char *name = place_value(place, subject).text;
    char *title = concat(name ? name : "all", " by ", column_definitions[key].name, NULL);
    json_t *json =
        result_json(page, title, &result, key == KEY_THREAD ? MEASURE_ACCESSES : WEIGHT_COST,
                    MOST_EVIDENCE_ROWS);
    free(title);
    result_free(&result);
    selection_free(&selection);
    return json;
}

static void add_evidence(json_t *json, struct page *page, const struct finding *finding)
{
    const struct place *place = &finding->place;
    if (finding->view == SHOW_CACHE_LINE && place->address != NOT_KNOWN)
        json_object_set_new(json, "cacheLine", cache_line_json(page, place));
    else if (finding->view == SHOW_THREADS)
        json_object_set_new(json, "table", breakdown_json(page, place, KEY_REGION, KEY_THREAD));
    else
        json_object_set_new(json, "table", breakdown_json(page, place, KEY_OBJECT, KEY_LINE));
}

json_t *findings_json(struct page *page)
{
    const struct findings *findings = &page->findings;
    json_t *list = json_array();
    for (size_t index = 0; index < findings->list.count; index++) {
        const struct finding *finding = &findings->list.items[index];
        json_t *json = json_pack(
            "{ssssss?ss?sssssbsososbso}", "kind", finding->kind, "title", finding->title,
            "location", finding->location, "threads", finding->threads, "evidence",
            finding->evidence, "advice", finding->advice, "remark", finding->is_remark, "lost",
            readable_json(finding->time_lost), "share", readable_json(finding->share), "byThread",
            finding->view != SHOW_SOURCE, "panel",
            finding->view == SHOW_THREADS ? json_null() : panel_number(page, &finding->place));
        if (index < MOST_FINDINGS_WITH_EVIDENCE)
            add_evidence(json, page, finding);
        json_array_append_new(list, json);
    }
    json_t *questions = json_array();
    for (size_t index = 0; index < findings->questions.count; index++)
        json_array_append_new(questions, json_string(findings->questions.items[index]));
    return json_pack("{soso}", "list", list, "questions", questions);
}
