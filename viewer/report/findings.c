/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview findings: what is wrong and what to try, as text, CSV or JSON. */
#include "viewer/findings/findings.h"

#include <err.h>
#include <string.h>

#include "viewer/report/command.h"
#include "viewer/query/readable.h"
#include "viewer/report/printer.h"
#include "viewer/report/sentences.h"
#include "viewer/support/text.h"

#define PAGE_WIDTH 100
#define INDENT 4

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
           finding->title, finding->kind);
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

/* Adds the names of the columns, or else the finding's row. */
static void add_record(struct printer *printer, const struct finding *finding, bool names)
{
    const struct place *place = &finding->place;
#define FIGURE_CELL(name) {#name, finding->figures.name},
    const struct {
        const char *name;
        struct value value;
    } cells[] = {{"kind", text_value(finding->kind)},
                 {"object", place_value(place, KEY_OBJECT)},
                 {"origin", place_value(place, DETAIL_ORIGIN)},
                 {"field", text_value(finding->field)},
                 {"location", text_value(finding->location)},
                 {"function", place_value(place, KEY_FUNCTION)},
                 {"expression", place_value(place, DETAIL_EXPRESSION)},
                 {"region", place_value(place, KEY_REGION)},
                 {"rank", place_value(place, KEY_RANK)},
                 {"threads", text_value(finding->threads)},
                 {"remark", integer_value(VALUE_BOOLEAN, finding->is_remark)},
                 {"time_lost_ns", finding->time_lost},
                 {"time_lost_share", finding->share},
                 {"title", text_value(finding->title)},
                 {"evidence", text_value(finding->evidence)},
                 {"advice", text_value(finding->advice)},
                 FINDING_FIGURES(FIGURE_CELL)};
    for (size_t index = 0; index < ARRAY_SIZE(cells); index++)
        if (names)
            printer_add_column(printer, cells[index].name, NULL, NULL, false);
        else
            printer_add(printer, cells[index].value);
}

static void print_records(const struct trace *trace, const struct findings *findings,
                          enum format format)
{
    struct printer printer = {.format = format, .out = stdout};
    add_record(&printer, &(struct finding){.place = place_unknown(&trace->catalog)}, true);
    for (size_t index = 0; index < findings->list.count; index++)
        add_record(&printer, &findings->list.items[index], false);
    printer_finish(&printer);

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
    .option_groups = OPTIONS_FORMAT | OPTIONS_FILTERS | OPTIONS_MANY_TRACES,
    .run = run_findings,
};
