/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview report: a query's result as text, CSV or JSON. */
#include "viewer/report/sentences.h"

#include <err.h>
#include <inttypes.h>

#include "viewer/chart/weight.h"
#include "viewer/profile/meter.h"
#include "viewer/query/bins.h"
#include "viewer/query/conflicts.h"
#include "viewer/query/distribution.h"
#include "viewer/query/margins.h"
#include "viewer/report/calls.h"
#include "viewer/report/command.h"
#include "viewer/report/printer.h"
#include "viewer/query/readable.h"
#include "viewer/report/views.h"
#include "viewer/support/numbering.h"
#include "viewer/query/grouper.h"

/* Sampled conflicts take several times as long as the rest, so beyond this they must be asked for.
 */
#define MOST_SAMPLES_FOR_CONFLICTS (1u << 20)

struct table {
    const struct options *options;
    struct result result;
    struct distribution distribution; /* without --buckets, it has none */
    enum column columns[COLUMN_COUNT];
    size_t column_count;
    struct profile profile; /* for programs, by region; else it has no figures */
    struct numbering profile_rows;
    bool ranked; /* the rows are in the order of their shares */
    size_t left_out;
    double listed_share;
};

static void choose_columns(struct table *table)
{
    const struct options *options = table->options;
    size_t count = query_key_columns(&table->result.query, table->columns);
    for (size_t index = 0; index < options->measure_count; index++)
        table->columns[count++] = options->measures[index];
    if (options->measure_count == 0 && options->format == FORMAT_TEXT)
        count = result_columns(&table->result, table->columns);
    else if (options->measure_count == 0)
        for (enum column measure = FIRST_MEASURE; measure < COLUMN_COUNT; measure++)
            table->columns[count++] = measure;
    /* A running sum tells people little in any order but that of the shares. */
    bool sums_up = table->ranked || options->measure_count || options->format != FORMAT_TEXT;
    for (size_t index = 0; index < count; index++)
        if (sums_up || table->columns[index] != MEASURE_CUMULATIVE_SHARE)
            table->columns[table->column_count++] = table->columns[index];
}

static void add_headings(struct printer *printer, const struct table *table)
{
    const struct result *result = &table->result;
    for (size_t index = 0; index < table->column_count; index++)
        printer_add_known_column(printer, result->trace, result, table->columns[index]);
    const struct buckets *buckets = buckets_or_default(&result->query.buckets);
    for (size_t bucket = 0; bucket < table->distribution.bucket_count; bucket++) {
        bool last = bucket == buckets->count;
        uint32_t bound = buckets->bounds[bucket - last];
        char *name = xasprintf("latency_%s_%" PRIu32, last ? "above" : "to", bound);
        char *title = xasprintf("%s%" PRIu32, last ? ">" : "<=", bound);
        printer_add_column(printer, name, title, "measured", true);
        free(name);
        free(title);
    }
    if (printer->format != FORMAT_TEXT) {
        printer_add_column(printer, "latency_unit", NULL, NULL, false);
        printer_add_column(printer, "evidence", NULL, NULL, false);
        printer_add_column(printer, "conflicts_evidence", NULL, NULL, false);
    }
    if (table->profile.figure_count)
        add_figure_columns(printer, &table->profile);
}

/* A region that is too brief to have samples still has calls, and gets an empty row. */
static void join_profile(struct table *table, struct trace *trace,
                         const struct selection *selection)
{
    struct result *result = &table->result;
    struct numbering sampled = {0};
    for (size_t index = 0; index < result->rows.count; index++)
        number_of(&sampled, query_identity(&result->query, &result->rows.items[index].place));
    table->profile = profile_find(trace, selection, calls_query(table->options, PROFILE_NAMES));
    for (size_t index = 0; index < table->profile.rows.count; index++) {
        const struct profile_row *row = &table->profile.rows.items[index];
        struct place place = place_unknown(&trace->catalog);
        place.region = row->region;
        place.thread = row->thread;
        place.rank = row->rank;
        number_of(&table->profile_rows, query_identity(&result->query, &place));
        if (!numbering_has(&sampled, query_identity(&result->query, &place)))
            LIST_ADD(result->rows, (struct row){.place = place, .cumulative = result->ranking_sum});
    }
    numbering_free(&sampled);
}

static void add_row(struct printer *printer, struct table *table, size_t number)
{
    const struct result *result = &table->result;
    const struct row *row = &result->rows.items[number];
    for (size_t index = 0; index < table->column_count; index++)
        printer_add(printer, result_value(result, row, table->columns[index]));
    for (size_t bucket = 0; bucket < table->distribution.bucket_count; bucket++)
        printer_add(printer, distribution_share(&table->distribution, number, bucket));
    if (printer->format == FORMAT_TEXT)
        return;
    bool has_conflicts = row->totals.known & COLUMN(CONFLICTS);
    printer_add(printer, text_value(catalog_setting(&result->trace->catalog, "latency_unit")));
    printer_add(printer, text_value(result_evidence(result, MEASURE_ACCESSES)));
    printer_add(printer,
                text_value(has_conflicts ? result_evidence(result, MEASURE_CONFLICTS) : NULL));
    if (table->profile.figure_count) {
        size_t index =
            numbering_find(&table->profile_rows, query_identity(&result->query, &row->place));
        add_figures(printer, &table->profile,
                    index < table->profile.rows.count ? &table->profile.rows.items[index] : NULL);
    }
}

static void offer(struct printer *printer, const struct result *result, enum column column)
{
    if (column != result->ranking && !query_has_key(&result->query, column))
        printer_can_spare(printer, column_definitions[column].name);
}

static void name_spare_columns(struct printer *printer, const struct result *result)
{
    static const enum column spare[] = {MEASURE_CUMULATIVE_SHARE,
                                        MEASURE_LINE_CONFLICTS,
                                        MEASURE_LOADS,
                                        MEASURE_STORES,
                                        MEASURE_L2_MISSES,
                                        DETAIL_SIZE,
                                        MEASURE_LINE_USE,
                                        MEASURE_CONFLICTS,
                                        MEASURE_ACCESSES_MARGIN,
                                        MEASURE_LATENCY_MARGIN,
                                        MEASURE_SAMPLES,
                                        MEASURE_TLB_MISSES,
                                        KEY_FUNCTION,
                                        MEASURE_LLC_MISSES,
                                        MEASURE_ACCESSES};
    if (result->about_tlb) {
        offer(printer, result, MEASURE_WEIGHTED_MISSES);
        offer(printer, result, MEASURE_L1_MISSES);
    }
    if (result->counted)
        offer(printer, result, MEASURE_TRAFFIC);
    for (size_t index = 0; index < ARRAY_SIZE(spare); index++)
        offer(printer, result, spare[index]);
}

static void cut_rows(struct table *table)
{
    struct result *result = &table->result;
    struct cutoff cutoff = cutoff_of(table->options, table->ranked);
    if (cutoff.rows >= result->rows.count)
        return;

    double traffic = value_number(result_total(result, MEASURE_TRAFFIC));
    size_t kept = 0;
    for (size_t number = 0; number < result->rows.count; number++) {
        const struct row *row = &result->rows.items[number];
        double share = value_number(result_value(result, row, MEASURE_SHARE));
        /* A stream costs next to no latency, and must not vanish unasked. */
        bool is_stream = !table->options->has_cutoff &&
                         100 * value_number(result_value(result, row, MEASURE_TRAFFIC)) > traffic;
        if (is_stream || cutoff_lists(cutoff, number, share, table->listed_share)) {
            result->rows.items[kept++] = *row;
            table->listed_share += share;
        }
    }
    table->left_out = result->rows.count - kept;
    result->rows.count = kept;
}

static void print_table(struct table *table)
{
    const struct result *result = &table->result;
    struct printer printer = {.format = table->options->format, .out = stdout};
    add_headings(&printer, table);
    if (table->options->measure_count == 0)
        name_spare_columns(&printer, result);
    for (size_t number = 0; number < result->rows.count; number++)
        add_row(&printer, table, number);
    printer_finish(&printer);

    if (table->left_out > 0 && table->options->format == FORMAT_TEXT)
        printf("%zu more row%s, with a share of %.1f%%; --cutoff 0 lists all.\n", table->left_out,
               plural(table->left_out), MAX(100 - table->listed_share, 0));
}

static bool asks_for(const struct options *options, enum column first, enum column last)
{
    bool asked = first <= options->sort && options->sort <= last;
    for (size_t index = 0; index < options->measure_count; index++)
        asked |= first <= options->measures[index] && options->measures[index] <= last;
    return asked;
}

/* Makes the further passes over the samples that the columns call for. */
static void refine(struct result *result, const struct options *options, struct trace *trace,
                   const struct selection *selection)
{
    bool usual = options->measure_count == 0;
    bool by_data = !(query_sources(&result->query) & ~(COLUMN(OBJECT) | COLUMN(PROCESS)));
    if (asks_for(options, MEASURE_CONFLICTS, MEASURE_LINE_CONFLICTS) ||
        (usual && by_data && !result->counted &&
         result->totals.samples <= MOST_SAMPLES_FOR_CONFLICTS))
        result_sample_conflicts(result, trace, selection);
    if (usual || asks_for(options, MEASURE_ACCESSES_MARGIN, MEASURE_LATENCY_MARGIN))
        result_find_margins(result, trace, selection);
}

/* Ranks without samples count towards the mean. */
static void print_rank_balance(struct trace *trace, const struct selection *selection)
{
    size_t count = catalog_rank_count(&trace->catalog);
    struct result result =
        query_run(&(struct query){.key_count = 1, .keys = {KEY_RANK}}, trace, selection);
    result_sort(&result, result_cost(&result), false);
    if (!result.partial && result.rows.count > 0 && result.ranking_sum > 0) {
        struct value share = result_value(&result, result.rows.items, MEASURE_SHARE);
        printf("\nOf %zu ranks, rank %s has %.1f times the mean: %s of the %s.\n", count,
               READABLE(result_value(&result, result.rows.items, KEY_RANK)),
               value_number(share) / 100 * (double)count, READABLE(share),
               measure_name(trace, result.ranking));
    }
    result_free(&result);
}

static char *report_totals(struct trace *trace, struct options *options,
                           const struct selection *selection)
{
    query_complete(&options->query, options->bin_count, trace, selection);
    struct table table = {.options = options,
                          .result = query_run(&options->query, trace, selection)};
    struct result *result = &table.result;
    if (result->partial || (options->has_buckets && trace->summarized)) {
        result_free(result);
        return xstrdup(SUMMARY_ONLY_MESSAGE);
    }
    /* Unless they decide the order, the further passes are only for the rows that are listed. */
    bool sorts_by_refined = options->sort >= MEASURE_CONFLICTS && options->sort < COLUMN_COUNT;
    if (sorts_by_refined)
        refine(result, options, trace, selection);
    enum column order =
        options->sort == COLUMN_COUNT ? result_natural_order(result) : options->sort;
    result_sort(result, order, false);
    table.ranked = order == result->ranking || order == MEASURE_SHARE;

    bool has_calls = options->measure_count == 0 && calls_fit(trace, &options->query, selection);
    if (has_calls && options->format != FORMAT_TEXT && !options->has_buckets)
        join_profile(&table, trace, selection);
    bool is_empty = result->rows.count == 0;
    cut_rows(&table);
    if (!sorts_by_refined)
        refine(result, options, trace, selection);
    if (options->has_buckets && !query_has_key(&result->query, KEY_BUCKET))
        table.distribution = distribution_find(result, trace, selection);
    choose_columns(&table);

    if (options->format == FORMAT_TEXT)
        print_opening(trace, &options->filter, result->totals.samples);
    print_table(&table);
    if (is_empty && options->format == FORMAT_TEXT)
        puts(describe_emptiness(trace));
    else if (is_empty)
        warnx("%s", describe_emptiness(trace));
    if (options->format == FORMAT_TEXT && catalog_rank_count(&trace->catalog) > 1)
        print_rank_balance(trace, selection);
    if (has_calls && options->format == FORMAT_TEXT) {
        putchar('\n');
        print_call_graph(trace, options, selection);
    }
    profile_free(&table.profile);
    numbering_free(&table.profile_rows);
    free(table.distribution.weights);
    result_free(result);
    return NULL;
}

static char *run_report(struct trace *trace, struct options *options)
{
    if (options->sort != COLUMN_COUNT && !query_has_column(&options->query, options->sort))
        return xasprintf("cannot sort by %s: this report has no such column",
                         column_definitions[options->sort].name);
    struct selection selection;
    char *error = filter_compile(&options->filter, trace, &selection);
    if (error)
        return error;
    error = meter_read(&options->meter, options->meter_path, trace);
    if (!error)
        error = options->view == REPORT_TOTALS  ? report_totals(trace, options, &selection)
                : options->view == REPORT_CALLS ? report_calls(trace, options, &selection)
                                                : report_view(trace, options, &selection);
    free(options->meter.items);
    selection_free(&selection);
    return error;
}

const struct command report_command = {
    .name = "report",
    .summary = "Total the samples in a table.",
    .usage = "earview report [--by KEY,...] [OPTIONS] [FILTERS] [TRACE...]",
    .option_groups = OPTIONS_FORMAT | OPTIONS_QUERY | OPTIONS_REPORT,
    .run = run_report,
};
