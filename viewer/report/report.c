/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview report: a query's result as text, CSV or JSON. */
#include "viewer/report/report.h"

#include <err.h>

#include "viewer/query/bins.h"
#include "viewer/report/command.h"
#include "viewer/report/readable.h"
#include "viewer/report/records.h"
#include "viewer/report/sheet.h"

#define DEFAULT_BINS 32

static char *describe_share(struct value share, const char *whole, const char *evidence)
{
    if (share.kind == VALUE_UNKNOWN)
        return xstrdup("unknown");
    return xasprintf("%s of %s (%s)", READABLE(share), whole, evidence);
}

char *describe_coverage(const struct trace *trace)
{
    char *covered = describe_share(covered_share(trace), "the run", "estimated");
    char *unseen = describe_share(unseen_share(trace), "that", "estimated");
    char *text = xasprintf("Covered: %s; in unseen code: %s", covered, unseen);
    free(covered);
    free(unseen);
    return text;
}

const char *describe_emptiness(const struct trace *trace)
{
    return trace->samples ? "No samples match the filters." : "The trace has no samples.";
}

static const char *setting_or_unknown(const struct trace *trace, const char *name)
{
    const char *text = catalog_setting(&trace->catalog, name);
    return text ? text : "unknown";
}

const char *program_name(const struct trace *trace)
{
    const char *program = catalog_setting(&trace->catalog, "program");
    return program ? lbasename(program) : "unknown program";
}

static void print_opening(const struct trace *trace, const struct filter *filter,
                          const struct result *result)
{
    char *coverage = describe_coverage(trace);
    size_t threads = trace->catalog.thread_count;
    printf("%s\n%s: %s sample%s from %zu thread%s; engine %s, event %s", coverage,
           program_name(trace), READABLE_INTEGER(VALUE_COUNT, trace->samples),
           plural(trace->samples), threads, plural(threads), setting_or_unknown(trace, "engine"),
           setting_or_unknown(trace, "event"));
    free(coverage);
    uint64_t lost = catalog_number(&trace->catalog, "lost");
    if (lost != 0 && lost != NOT_KNOWN)
        printf("; %s lost", READABLE_INTEGER(VALUE_COUNT, lost));
    uint64_t threshold = catalog_number(&trace->catalog, "min_latency");
    if (threshold != 0 && threshold != NOT_KNOWN)
        printf("; latency from %s %s", READABLE_INTEGER(VALUE_COUNT, threshold),
               latency_unit(trace));

    char *filters = filter_describe(filter);
    if (filters)
        printf("\nFilters: %s (%s sample%s)", filters,
               READABLE_INTEGER(VALUE_COUNT, result->totals.samples),
               plural(result->totals.samples));
    free(filters);
    fputs("\n\n", stdout);
}

static void print_table(const struct trace *trace, const struct result *result)
{
    enum column columns[COLUMN_COUNT];
    size_t count = query_columns(&result->query, columns);
    struct sheet sheet = {0};
    for (size_t index = 0; index < count; index++)
        sheet_add_result_column(&sheet, trace, columns[index]);
    for (size_t row = 0; row < result->rows.count; row++) {
        sheet_add_row(&sheet);
        for (size_t index = 0; index < count; index++)
            sheet_add_value(&sheet, result_value(result, &result->rows.items[row], columns[index]));
    }
    sheet_print(&sheet, stdout);
    sheet_free(&sheet);
}

/* With no row, gives just the names. */
static void fill_record(fact_list *record, const struct trace *trace, const struct result *result,
                        const struct row *row)
{
    enum column columns[COLUMN_COUNT];
    size_t count = query_columns(&result->query, columns);
    record->count = 0;
    for (size_t index = 0; index < count; index++) {
        struct value value = row ? result_value(result, row, columns[index]) : text_value(NULL);
        LIST_ADD(*record, (struct fact){column_definitions[columns[index]].name, value, NULL});
    }
    const char *unit = catalog_setting(&trace->catalog, "latency_unit");
    LIST_ADD(*record, (struct fact){"latency_unit", text_value(unit), NULL});
}

static void print_records(const struct trace *trace, const struct result *result,
                          enum format format)
{
    fact_list record = {0};
    fill_record(&record, trace, result, NULL);
    if (format == FORMAT_CSV)
        csv_write_names(&record, stdout);
    for (size_t row = 0; row < result->rows.count; row++) {
        fill_record(&record, trace, result, &result->rows.items[row]);
        if (format == FORMAT_CSV) {
            csv_write_values(&record, stdout);
        } else {
            fputs(row ? ",\n  " : "[\n  ", stdout);
            json_write_record(&record, false, stdout);
        }
    }
    if (format == FORMAT_JSON)
        puts(result->rows.count ? "\n]" : "[]");
    free(record.items);
}

static struct bins choose_bins(struct trace *trace, const struct selection *selection,
                               uint64_t count)
{
    struct range bounds = selection_bounds(selection, EAR_COLUMN_ADDRESS);
    if (count && bounds.last != UINT64_MAX)
        return bins_dividing(&(range_list){.items = &bounds, .count = 1}, count);
    range_list extents = find_extents(trace, selection, count > 0);
    struct bins bins =
        count ? bins_dividing(&extents, count) : bins_rounded(&extents, 0, DEFAULT_BINS);
    free(extents.items);
    return bins;
}

static void print_result(const struct trace *trace, const struct options *options,
                         const struct result *result)
{
    if (options->format != FORMAT_TEXT) {
        print_records(trace, result, options->format);
        if (result->rows.count == 0)
            warnx("%s", describe_emptiness(trace));
        return;
    }
    print_opening(trace, &options->filter, result);
    if (result->rows.count > 0)
        print_table(trace, result);
    else
        puts(describe_emptiness(trace));
}

static char *run_report(struct trace *trace, struct options *options)
{
    struct query *query = &options->query;
    bool sorted = options->sort != COLUMN_COUNT;
    if (sorted && !query_has_column(query, options->sort))
        return xasprintf("cannot sort by %s: this report has no such column",
                         column_definitions[options->sort].name);
    struct selection selection;
    char *error = filter_compile(&options->filter, trace, &selection);
    if (error)
        return error;

    if (query_has_key(query, KEY_ADDRESS) && query->bins.size == 0)
        query->bins = choose_bins(trace, &selection, options->bin_count);
    struct result result = query_run(query, trace, &selection);
    result_sort(&result, sorted ? options->sort : result_natural_order(&result), false);
    print_result(trace, options, &result);
    result_free(&result);
    selection_free(&selection);
    return NULL;
}

const struct command report_command = {
    .name = "report",
    .summary = "Total the samples in a table.",
    .usage = "earview report [--by KEY,...] [OPTIONS] [FILTERS] [TRACE]",
    .option_groups = OPTIONS_QUERY,
    .run = run_report,
};
