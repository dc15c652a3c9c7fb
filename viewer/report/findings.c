/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview findings: what is wrong and what to try, as text, CSV or JSON. */
#include "viewer/findings/findings.h"

#include <err.h>
#include <string.h>

#include "viewer/report/command.h"
#include "viewer/query/readable.h"
#include "viewer/report/records.h"
#include "viewer/report/report.h"
#include "viewer/support/text.h"

#define PAGE_WIDTH 100
#define INDENT 4

/* Every record has all of these, so that CSV has one set of columns. */
static const char *const figure_names[] = {
    "accesses",     "address",        "latency_ns", "footprint", "traffic",
    "stride",       "struct_size",    "used_bytes", "pages",     "walk_share",
    "remote_share", "busiest_thread", "imbalance"};

static void print_wrapped(int indent, const char *lead, const char *text)
{
    int column = printf("%*s%s", indent, "", lead);
    for (bool is_first = true; *text; is_first = false, text += strspn(text, " ")) {
        char *word = xstrndup(text, strcspn(text, " "));
        int width = text_width(word);
        if (!is_first)
            column = column + 1 + width > PAGE_WIDTH ? printf("\n%*s", indent, "") - 1
                                                     : column + printf(" ");
        fputs(word, stdout);
        column += width;
        text += strlen(word);
        free(word);
    }
    putchar('\n');
}

static void print_finding(const struct finding *finding, size_t number, bool is_modelled)
{
    printf("\n%-*zu%s%s [%s]\n", INDENT, number, finding->is_remark ? "Remark: " : "",
           finding->title, finding_kind_names[finding->kind]);
    printf("%*s%s; thread%s %s", INDENT, "", finding->location ? finding->location : "no line",
           strpbrk(finding->threads, ",-") ? "s" : "", finding->threads);
    if (!finding->is_remark)
        printf("; about %s lost, %.0f%% of the covered time (%s)", READABLE(finding->time_lost),
               finding->share.real, is_modelled ? "modelled" : "estimated");
    putchar('\n');
    print_wrapped(INDENT, "", finding->evidence);
    print_wrapped(INDENT, "Try: ", finding->advice);
}

static void print_text(const struct trace *trace, const struct filter *filter,
                       const struct findings *findings)
{
    size_t remarks = 0;
    for (size_t index = 0; index < findings->list.count; index++)
        remarks += findings->list.items[index].is_remark;
    size_t count = findings->list.count - remarks;
    const char *engine = catalog_setting(&trace->catalog, "engine");
    char *coverage = describe_coverage(trace), *filters = filter_describe(filter);
    printf("%s\n%s: %s finding%s from %s sample%s; engine %s\n", coverage, program_name(trace),
           count ? READABLE_INTEGER(VALUE_COUNT, count) : "no", plural(count),
           READABLE_INTEGER(VALUE_COUNT, trace->samples), plural(trace->samples),
           engine ? engine : "unknown");
    if (filters)
        printf("Filters: %s\n", filters);
    free(filters);
    free(coverage);

    for (size_t index = 0; index < findings->list.count; index++)
        print_finding(&findings->list.items[index], index + 1, text_equal(engine, "exact"));
    for (size_t index = 0; index < findings->questions.count; index++) {
        fputs(index ? "" : "\nNot settled by this trace:\n", stdout);
        print_wrapped(INDENT, "", findings->questions.items[index]);
    }
}

static void add_fact(fact_list *record, const char *name, struct value value)
{
    LIST_ADD(*record, (struct fact){.name = name, .value = value});
}

static void fill_record(fact_list *record, const struct finding *finding)
{
    record->count = 0;
    add_fact(record, "kind", text_value(finding_kind_names[finding->kind]));
    add_fact(record, "object", place_value(&finding->place, KEY_OBJECT));
    add_fact(record, "origin", place_value(&finding->place, DETAIL_ORIGIN));
    add_fact(record, "field", text_value(finding->field));
    add_fact(record, "location", text_value(finding->location));
    add_fact(record, "function", place_value(&finding->place, KEY_FUNCTION));
    add_fact(record, "expression", place_value(&finding->place, DETAIL_EXPRESSION));
    add_fact(record, "region", place_value(&finding->place, KEY_REGION));
    add_fact(record, "rank", place_value(&finding->place, KEY_RANK));
    add_fact(record, "threads", text_value(finding->threads));
    add_fact(record, "remark", integer_value(VALUE_BOOLEAN, finding->is_remark));
    add_fact(record, "time_lost_ns", finding->time_lost);
    add_fact(record, "time_lost_share", finding->share);
    add_fact(record, "title", text_value(finding->title));
    add_fact(record, "evidence", text_value(finding->evidence));
    add_fact(record, "advice", text_value(finding->advice));
    for (size_t figure = 0; figure < ARRAY_SIZE(figure_names); figure++) {
        struct value value = text_value(NULL);
        for (size_t index = 0; index < finding->figures.count; index++)
            if (text_equal(finding->figures.items[index].name, figure_names[figure]))
                value = finding->figures.items[index].value;
        add_fact(record, figure_names[figure], value);
    }
}

static void print_records(const struct trace *trace, const struct findings *findings,
                          enum format format)
{
    fact_list record = {0};
    fill_record(&record, &(struct finding){.place = place_unknown(&trace->catalog)});
    if (format == FORMAT_CSV)
        csv_write_names(&record, stdout);
    for (size_t index = 0; index < findings->list.count; index++) {
        fill_record(&record, &findings->list.items[index]);
        if (format == FORMAT_CSV) {
            csv_write_values(&record, stdout);
        } else {
            fputs(index ? ",\n  " : "[\n  ", stdout);
            json_write_record(&record, false, stdout);
        }
    }
    if (format == FORMAT_JSON)
        puts(findings->list.count ? "\n]" : "[]");
    free(record.items);
    for (size_t index = 0; index < findings->questions.count; index++)
        warnx("%s", findings->questions.items[index]);
}

static char *run_findings(struct trace *trace, struct options *options)
{
    if (trace->summarized)
        return xstrdup(SUMMARY_ONLY_MESSAGE);
    struct selection selection;
    char *error = filter_compile(&options->filter, trace, &selection);
    if (error)
        return error;
    struct findings findings = findings_find(trace, &selection);
    if (options->format == FORMAT_TEXT)
        print_text(trace, &options->filter, &findings);
    else
        print_records(trace, &findings, options->format);
    findings_free(&findings);
    selection_free(&selection);
    return NULL;
}

const struct command findings_command = {
    .name = "findings",
    .summary = "Say what is wrong and what to try, costliest first.",
    .usage = "earview findings [OPTIONS] [FILTERS] [TRACE...]",
    .option_groups = OPTIONS_FILTERS | OPTIONS_MANY_TRACES,
    .run = run_findings,
};
