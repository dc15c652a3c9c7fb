/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview diff: what changed between two runs. */
#include <err.h>
#include <math.h>

#include "viewer/diff/gate.h"
#include "viewer/report/command.h"
#include "viewer/report/printer.h"
#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"
#include "viewer/support/text.h"

/* Text lists this many however small they are. */
#define FEWEST_ROWS 10

struct table {
    const struct comparison *comparison;
    struct printer printer;
    enum column keys[COLUMN_COUNT], measures[COLUMN_COUNT];
    size_t key_count, measure_count;
};

static void choose(struct table *table, enum column measure)
{
    for (size_t index = 0; index < table->measure_count; index++)
        if (table->measures[index] == measure)
            return;
    table->measures[table->measure_count++] = measure;
}

/* The first is the one that the rows are sorted by. */
static void choose_measures(struct table *table, const struct options *options)
{
    for (size_t index = 0; index < options->measure_count; index++)
        choose(table, options->measures[index]);
    for (enum column measure = FIRST_MEASURE; measure < COLUMN_COUNT; measure++)
        if (!isnan(options->limits[measure]))
            choose(table, measure);
    const struct result *results = table->comparison->results;
    const struct result *result = &results[results[SIDE_NEW].rows.count ? SIDE_NEW : SIDE_OLD];
    if (table->measure_count == 0) {
        enum column cost = result_cost(result);
        choose(table, cost == MEASURE_LATENCY_SHARE ? MEASURE_LATENCY_SUM : cost);
        if (result->counted)
            choose(table, MEASURE_L1_MISSES);
        if (result_knows(result, MEASURE_ACCESSES))
            choose(table, MEASURE_ACCESSES);
    }
    bool all = options->format != FORMAT_TEXT && options->measure_count == 0;
    for (enum column measure = FIRST_MEASURE; all && measure < MEASURE_SHARE; measure++)
        choose(table, measure);
}

/* The columns in which a matched row can have another name on the old side. */
static bool can_move(enum column column)
{
    return column == DETAIL_ORIGIN || column == KEY_LINE || column == KEY_REGION;
}

static void add_heading(struct table *table, const char *name, const char *suffix,
                        const char *title, const char *below, bool numeric)
{
    char *whole = concat(name, suffix, NULL);
    printer_add_column(&table->printer, whole, title, below, numeric);
    free(whole);
}

static void add_headings(struct table *table)
{
    const struct result *result = &table->comparison->results[SIDE_NEW];
    bool text = table->printer.format == FORMAT_TEXT;
    for (size_t index = 0; index < table->key_count; index++) {
        enum column key = table->keys[index];
        printer_add_known_column(&table->printer, result->trace, NULL, key);
        if (!text && can_move(key))
            add_heading(table, column_definitions[key].name, "_old", NULL, NULL, false);
    }
    for (size_t index = 0; index < table->measure_count; index++) {
        enum column measure = table->measures[index];
        const char *name = column_definitions[measure].name;
        char *title = column_title(result->trace, measure);
        add_heading(table, name, "_old", title, "old", true);
        add_heading(table, name, "_new", result_evidence(result, measure), "new", true);
        add_heading(table, name, "_change", "", "change", true);
        if (!text || !result->counted)
            add_heading(table, name, "_verdict", "", NULL, false);
        free(title);
    }
}

static void name_spare_columns(struct table *table, const struct options *options)
{
    struct printer *printer = &table->printer;
    printer_can_spare(printer, column_definitions[DETAIL_SIZE].name);
    if (!query_has_key(&options->query, KEY_FUNCTION))
        printer_can_spare(printer, column_definitions[KEY_FUNCTION].name);
    if (options->measure_count || gate_is_set(options))
        return;
    size_t each = (printer->columns.count - table->key_count) / table->measure_count;
    for (size_t index = table->measure_count - 1; index > 0; index--)
        printer_can_spare_run(printer, printer->columns.items[table->key_count + index * each].name,
                              each);
}

static void add_changes(struct table *table, struct row_pair pair)
{
    struct printer *printer = &table->printer;
    bool text = printer->format == FORMAT_TEXT;
    for (size_t index = 0; index < table->measure_count; index++) {
        struct change change = comparison_change(table->comparison, pair, table->measures[index]);
        printer_add(printer, change.values[SIDE_OLD]);
        printer_add(printer, change.values[SIDE_NEW]);
        bool vanishes = text && fabs(change.percent) < 0.05;
        struct value percent = real_value(VALUE_PERCENT, vanishes ? 0 : change.percent);
        char *signed_text = isinf(change.percent)
                                ? xstrdup("new")
                                : concat(percent.real > 0 ? "+" : "", READABLE(percent), NULL);
        printer_add(printer, text ? text_value(signed_text) : percent);
        free(signed_text);
        if (!text || !table->comparison->results[SIDE_NEW].counted)
            printer_add(printer, text_value(change_verdict(table->comparison, change)));
    }
}

static void add_pair(struct table *table, struct row_pair pair)
{
    enum side side = pair.rows[SIDE_NEW] ? SIDE_NEW : SIDE_OLD;
    for (size_t index = 0; index < table->key_count; index++) {
        enum column key = table->keys[index];
        printer_add(&table->printer,
                    result_value(&table->comparison->results[side], pair.rows[side], key));
        if (table->printer.format != FORMAT_TEXT && can_move(key))
            printer_add(&table->printer, pair.rows[SIDE_OLD]
                                             ? place_value(&pair.rows[SIDE_OLD]->place, key)
                                             : text_value(NULL));
    }
    add_changes(table, pair);
}

static void print_table(struct comparison *comparison, const struct options *options)
{
    struct table table = {.comparison = comparison,
                          .printer = {.format = options->format, .out = stdout}};
    table.key_count = query_key_columns(&options->query, table.keys);
    choose_measures(&table, options);
    comparison_sort(comparison, table.measures[0]);
    add_headings(&table);
    bool text = options->format == FORMAT_TEXT;
    if (text && comparison->pairs.count > 0) {
        name_spare_columns(&table, options);
        for (size_t index = 0; index < table.key_count; index++)
            printer_add(&table.printer, text_value(index ? "" : "[total]"));
        add_changes(&table, comparison_totals(comparison));
    }
    struct cutoff cutoff = cutoff_of(options, true);
    if (text && !options->has_cutoff)
        cutoff.rows = FEWEST_ROWS;
    size_t left_out = 0;
    double listed = 0;
    for (size_t index = 0; index < comparison->pairs.count; index++) {
        double share =
            comparison_change(comparison, comparison->pairs.items[index], table.measures[0]).share;
        bool lists = cutoff_lists(cutoff, index, share, listed);
        if (lists)
            add_pair(&table, comparison->pairs.items[index]);
        listed += lists ? share : 0;
        left_out += !lists;
    }
    printer_finish(&table.printer);
    if (text && left_out > 0)
        printf("%zu more row%s; --cutoff 0 lists all.\n", left_out, plural(left_out));
    if (text && comparison->pairs.count == 0)
        puts(describe_emptiness(comparison->results[SIDE_NEW].trace));
}

static bool has_two_builds(const struct registry *modules)
{
    struct numbering names = {0}, builds = {0};
    for (size_t index = 0; index < modules->entries.count; index++) {
        const struct module *module = modules->entries.items[index];
        uint64_t name = key_with(0, (uintptr_t)module->name);
        number_of(&names, name);
        number_of(&builds, key_with(name, (uintptr_t)module->build_id));
    }
    bool two = builds.count > names.count;
    numbering_free(&names);
    numbering_free(&builds);
    return two;
}

static char *check_options(const struct trace *trace, const struct options *options)
{
    if (query_has_key(&options->query, KEY_ADDRESS) || query_has_key(&options->query, KEY_TIME))
        return xstrdup("runs are compared by names; their addresses and times do not match");
    if (query_has_key(&options->query, KEY_INSTRUCTION) && has_two_builds(&trace->catalog.modules))
        return xstrdup("the instructions of different builds do not match; try --by line");
    for (size_t index = 0; index < options->measure_count; index++)
        if (options->measures[index] >= MEASURE_SHARE)
            return xasprintf("cannot compare %s",
                             column_definitions[options->measures[index]].name);
    return NULL;
}

static bool wants_conflicts(const struct options *options)
{
    bool wanted = !isnan(options->limits[MEASURE_CONFLICTS]) ||
                  !isnan(options->limits[MEASURE_LINE_CONFLICTS]);
    for (size_t index = 0; index < options->measure_count; index++)
        wanted |= options->measures[index] >= MEASURE_CONFLICTS;
    return wanted;
}

/* Under the exact engine the time is mostly the model's. */
static void print_times(const struct trace *trace)
{
    uint64_t old = trace->files.items[SIDE_OLD]->covered_ns;
    uint64_t new = trace->files.items[SIDE_NEW]->covered_ns;
    if (old == 0 || old == NOT_KNOWN || new == NOT_KNOWN || trace_is(trace, "engine", "exact"))
        return;
    printf("Time in all regions (measured, once each): %s, then %s; %+.1f%%\n",
           READABLE_INTEGER(VALUE_NANOSECONDS, old), READABLE_INTEGER(VALUE_NANOSECONDS, new),
           100 * ((double)new / (double)old - 1));
}

static void print_sides(const struct comparison *comparison, const struct trace *trace,
                        const struct filter *filter)
{
    char *coverage = describe_coverage(trace), *filters = filter_describe(filter);
    puts(coverage);
    for (enum side side = SIDE_OLD; side < SIDES; side++) {
        const struct trace_file *file = trace->files.items[side];
        uint64_t samples = comparison->results[side].totals.samples;
        char *path = xstrdup(file->path);
        text_sanitize(path, false);
        printf("%s: %s, %s sample%s from %s thread%s\n", side == SIDE_OLD ? "Old" : "New", path,
               READABLE_INTEGER(VALUE_COUNT, samples), plural(samples),
               READABLE_INTEGER(VALUE_COUNT, file->thread_count), plural(file->thread_count));
        free(path);
    }
    print_times(trace);
    if (filters)
        printf("Filters: %s\n", filters);
    puts("A change is new less old, as a share of old.\n");
    free(coverage);
    free(filters);
}

static char *show(struct comparison *comparison, const struct trace *trace, struct options *options)
{
    if (comparison->results[SIDE_OLD].partial || comparison->results[SIDE_NEW].partial)
        return xstrdup(SUMMARY_ONLY_MESSAGE);
    char *refusal = gate_is_set(options) ? gate_refusal(comparison, trace, options) : NULL;
    if (refusal)
        return refusal;
    if (options->format == FORMAT_TEXT)
        print_sides(comparison, trace, &options->filter);
    print_table(comparison, options);
    fflush(stdout);
    char *mismatch = describe_mismatch(trace);
    if (mismatch)
        warnx("%s", mismatch);
    free(mismatch);
    options->limit_passed = gate_fails(comparison, options);
    return NULL;
}

static char *run_diff(struct trace *trace, struct options *options)
{
    struct selection selection;
    char *error = check_options(trace, options);
    if (error || (error = filter_compile(&options->filter, trace, &selection)))
        return error;
    struct comparison comparison;
    comparison_run(&comparison, &options->query, trace, &selection, wants_conflicts(options));
    error = show(&comparison, trace, options);
    comparison_free(&comparison);
    selection_free(&selection);
    return error;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "Compare two runs; with --fail-above, fail if the second is worse.",
    .usage = "earview diff [--by KEY,...] [--fail-above COLUMN=N%] [OPTIONS] [FILTERS] OLD NEW",
    .option_groups = OPTIONS_FORMAT | OPTIONS_DIFF | OPTIONS_FILTERS | OPTIONS_MANY_TRACES,
    .trace_count = SIDES,
    .run = run_diff,
};
