/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/html/page.h"

#include "viewer/html/parts.h"
#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"

#define SIGNIFICANT_DIGITS 6

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
EMBED(page_markup, "viewer/html/page.html");
EMBED(page_style, "viewer/html/page.css");
EMBED(tables_script, "viewer/html/tables.js");
EMBED(chart_script, "viewer/html/chart.js");
EMBED(page_script, "viewer/html/page.js");

json_t *readable_json(struct value value)
{
    return json_string(READABLE(value));
}

json_t *own_text_json(char *text)
{
    json_t *json = text ? json_string(text) : NULL;
    free(text);
    return json ? json : json_null();
}

static json_t *facts_json(const struct trace *trace)
{
    json_t *list = json_array();
    fact_list facts = run_facts(trace);
    for (size_t index = 0; index < facts.count; index++) {
        const struct fact *fact = &facts.items[index];
        if (fact->value.kind != VALUE_UNKNOWN)
            json_array_append_new(
                list, json_pack("[sos?]", fact->name, readable_json(fact->value), fact->note));
    }
    free(facts.items);
    return list;
}

static json_t *page_json(struct page *page, const struct filter *filter)
{
    struct trace *trace = page->trace;
    json_t *data = json_pack("{sssosososs}", "program", program_name(trace), "coverage",
                             own_text_json(describe_coverage(trace)), "filters",
                             own_text_json(filter_describe(filter)), "facts", facts_json(trace),
                             "emptiness", describe_emptiness(trace));
    json_object_set_new(data, "findings", findings_json(page));
    json_object_set_new(data, "panels", panels_json(page));
    json_object_set_new(data, "latency", latency_json(page));
    json_object_set_new(data, "tables", tables_json(page));
    json_object_set_new(data, "incomplete", json_boolean(!trace_is_complete(trace)));
    return data;
}

/* JSON has a < only within strings, and without one nothing can end the script element. */
static int write_escaped(const char *text, size_t size, void *out)
{
    for (size_t index = 0; index < size; index++)
        if (text[index] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[index], out);
    return 0;
}

void html_write(struct trace *trace, const struct filter *filter, const struct selection *selection,
                FILE *out)
{
    struct page page = {.trace = trace,
                        .selection = selection,
                        .geometry = geometry_find(trace),
                        .findings = findings_find(trace, selection)};
    choose_charted_objects(&page);
    json_t *data = page_json(&page, filter);

    fprintf(out, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
            page_markup, page_style);
    json_dump_callback(data, write_escaped, out,
                       JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    fprintf(out, "</script>\n<script>\n%s%s%s</script>\n", tables_script, chart_script,
            page_script);

    json_decref(data);
    free(page.charted.items);
    findings_free(&page.findings);
    geometry_free(&page.geometry);
}
