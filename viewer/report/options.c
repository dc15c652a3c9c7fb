/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/options.h"

#include <math.h>
#include <string.h>

#include "runtime/spelling.h"
#include "viewer/report/arguments.h"
#include "viewer/support/text.h"

enum { HELP_COLUMN = 31, HELP_WIDTH = 80 };

enum option_id {
    OPTION_BY,
    OPTION_BINS,
    OPTION_BIN_SIZE,
    OPTION_INTERVAL,
    OPTION_SORT,
    OPTION_VIEW,
    OPTION_COLUMNS,
    OPTION_BUCKETS,
    OPTION_METER,
    OPTION_CUTOFF,
    OPTION_FAIL_ABOVE,
    OPTION_SUMMARY_ONLY,
    OPTION_TO,
    OPTION_NAME,
    OPTION_REMOVE,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_SELF_TEST,
    OPTION_NO_COLOR,
    OPTION_ASCII,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

static const struct {
    unsigned group; /* 0: every command takes it */
    struct filter_definition usage;
} definitions[OPTION_COUNT] = {
    [OPTION_BY] = {OPTIONS_QUERY | OPTIONS_DIFF,
                   {"by", "KEY,...", "group by these keys (default: object)"}},
    [OPTION_BINS] = {OPTIONS_QUERY, {"bins", "N", "divide the addresses into N equal bins"}},
    [OPTION_BIN_SIZE] = {OPTIONS_QUERY,
                         {"bin-size", "BYTES", "or into bins of this size, such as 4K"}},
    [OPTION_SORT] = {OPTIONS_QUERY, {"sort", "COLUMN", "order the rows by this column"}},
    [OPTION_INTERVAL] = {OPTIONS_REPORT,
                         {"interval", "TIME", "the size of time's bins, such as 10ms"}},
    [OPTION_VIEW] = {OPTIONS_REPORT,
                     {"view", "VIEW",
                      "totals (default), curve, sharing, contention, first-touch or calls"}},
    [OPTION_COLUMNS] = {OPTIONS_REPORT | OPTIONS_DIFF,
                        {"columns", "COLUMN,...", "show just these measures"}},
    [OPTION_BUCKETS] = {OPTIONS_REPORT,
                        {"buckets", "N,...", "latency buckets ending at these, or 'default'"}},
    [OPTION_METER] = {OPTIONS_REPORT | OPTIONS_SCREEN,
                      {"meter", "FILE", "take power from this meter's log"}},
    [OPTION_CUTOFF] = {OPTIONS_REPORT | OPTIONS_DIFF,
                       {"cutoff", "PCT[,CUM[,ROWS]]",
                        "least share, last cumulative share, fewest rows"}},
    [OPTION_FAIL_ABOVE] = {OPTIONS_DIFF,
                           {"fail-above", "COLUMN=N%", "exit with 1 if the column grew by more"}},
    [OPTION_SUMMARY_ONLY] = {OPTIONS_MERGE,
                             {"summary-only", NULL, "keep totals, but no single samples"}},
    [OPTION_TO] = {OPTIONS_EXPORT, {"to", "FORM", "events (CSV), callgrind or html"}},
    [OPTION_NAME] = {OPTIONS_MARK, {"name", "NAME", "call the region so"}},
    [OPTION_REMOVE] = {OPTIONS_MARK,
                       {"remove", NULL, "take out the regions at these lines, or all"}},
    [OPTION_FORMAT] = {OPTIONS_FORMAT, {"format", "FORMAT", "text (default), csv or json"}},
    [OPTION_OUTPUT] = {OPTIONS_OUTPUT, {"output", "OUT", "write to this file; also -o OUT"}},
    [OPTION_SELF_TEST] = {OPTIONS_DOCTOR,
                          {"self-test", NULL, "check each working engine against known answers"}},
    [OPTION_NO_COLOR] = {OPTIONS_SCREEN, {"no-color", NULL, "use no colour, as NO_COLOR=1 does"}},
    [OPTION_ASCII] = {OPTIONS_SCREEN, {"ascii", NULL, "draw with ASCII characters only"}},
    [OPTION_HELP] = {0, {"help", NULL, "show this help"}},
    [OPTION_VERSION] = {0, {"version", NULL, "show the version"}},
};

static bool is_taken(enum option_id id, unsigned groups)
{
    return !definitions[id].group || definitions[id].group & groups;
}

static char *take_option(struct options *options, enum option_id id, char *argument)
{
    char *error = NULL;
    int choice = 0;
    switch (id) {
    case OPTION_BY:
        options->has_keys = true;
        return parse_columns(options->query.keys, &options->query.key_count, true, argument);
    case OPTION_COLUMNS:
        return parse_columns(options->measures, &options->measure_count, false, argument);
    case OPTION_INTERVAL:
        if (parse_time(argument, &options->query.time_bins.size) &&
            options->query.time_bins.size > 0)
            return NULL;
        return xasprintf("--interval takes a time such as 0.5 or 10ms, not '%s'", argument);
    case OPTION_BUCKETS:
        options->has_buckets = true;
        return parse_buckets(&options->query.buckets, argument);
    case OPTION_CUTOFF:
        options->has_cutoff = true;
        return parse_cutoff(&options->cutoff, argument);
    case OPTION_FAIL_ABOVE:
        return parse_limits(options->limits, argument);
    case OPTION_VIEW:
        error = parse_choice(&choice, "view", "totals curve sharing contention first-touch calls",
                             argument);
        options->view = (enum report_view)choice;
        return error;
    case OPTION_TO:
        error = parse_choice(&choice, "form", "events callgrind html", argument);
        options->form = (enum export_form)choice;
        return error;
    case OPTION_BINS:
        if (parse_number(argument, &options->bin_count) && options->bin_count > 0)
            return NULL;
        return xasprintf("--bins takes a number from 1 up, not '%s'", argument);
    case OPTION_BIN_SIZE:
        if (parse_size(argument, &options->query.bins.size) && options->query.bins.size > 0)
            return NULL;
        return xasprintf("--bin-size takes a size such as 64 or 4K, not '%s'", argument);
    case OPTION_SORT:
        return parse_column(&options->sort, "column", 0, COLUMN_COUNT, argument);
    case OPTION_FORMAT:
        return parse_format(&options->format, argument);
    case OPTION_NAME:
        options->name = argument;
        return NULL;
    case OPTION_METER:
        options->meter_path = argument;
        return NULL;
    case OPTION_OUTPUT:
        options->output = argument;
        return NULL;
    default:
        options->summary_only |= id == OPTION_SUMMARY_ONLY;
        options->remove |= id == OPTION_REMOVE;
        options->self_test |= id == OPTION_SELF_TEST;
        options->no_color |= id == OPTION_NO_COLOR;
        options->ascii |= id == OPTION_ASCII;
        options->help |= id == OPTION_HELP;
        options->version |= id == OPTION_VERSION;
        return NULL;
    }
}

/* A filter that is given twice takes either value. */
static void take_filter(struct filter *filter, enum filter_kind kind, const char *argument)
{
    const char *earlier = filter->texts[kind];
    char *text = earlier && argument ? concat(earlier, ",", argument, NULL)
                                     : xstrdup(argument ? argument : "");
    filter_set(filter, kind, text);
    free(text);
}

static struct option long_option(const struct filter_definition *usage, int id)
{
    return (struct option){usage->name, usage->argument ? required_argument : no_argument, NULL,
                           FIRST_OPTION_CODE + id};
}

char *option_mistake(int code, int argc, char **argv, const struct option *known)
{
    const char *typed = argv[optind - 1];
    if (code == ':')
        return xasprintf("%s needs a value", typed);
    if (optopt >= FIRST_OPTION_CODE)
        return xasprintf("%.*s takes no value", (int)strcspn(typed, "="), typed);
    /* Amid a word of several letters, getopt has not moved past it. */
    if (optopt && optind < argc && argv[optind][0] == '-' && argv[optind][1] != '-' &&
        strchr(argv[optind], optopt) && !(typed[0] == '-' && typed[strlen(typed) - 1] == optopt))
        typed = argv[optind];

    char *names = xstrdup(""), *name = xstrndup(typed, strcspn(typed, "="));
    for (; known->name; known++)
        names = reconcat(names, names, " ", known->name, NULL);
    char *message = xasprintf("unknown option '%s'%s; try --help", name,
                              ear_suggest(name + strspn(name, "-"), names, "--").text);
    free(names);
    free(name);
    return message;
}

static char *take_options(struct options *options, unsigned groups, int argc, char **argv)
{
    struct option known[OPTION_COUNT + FILTER_COUNT + 1] = {{0}};
    size_t count = 0;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (is_taken((enum option_id)id, groups))
            known[count++] = long_option(&definitions[id].usage, id);
    for (int kind = 0; groups & OPTIONS_FILTERS && kind < FILTER_COUNT; kind++)
        known[count++] = long_option(&filter_definitions[kind], OPTION_COUNT + kind);

    char *error = NULL;
    const char *letters = groups & OPTIONS_OUTPUT ? ":ho:" : ":h";
    for (int code = 0; !error && (code = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        int id = code == 'h' ? OPTION_HELP : code == 'o' ? OPTION_OUTPUT : code - FIRST_OPTION_CODE;
        if (id >= OPTION_COUNT)
            take_filter(&options->filter, (enum filter_kind)(id - OPTION_COUNT), optarg);
        else if (id >= 0)
            error = take_option(options, (enum option_id)id, optarg);
        else
            error = option_mistake(code, argc, argv, known);
    }
    return error;
}

static char *complete_keys(struct options *options, unsigned groups)
{
    struct query *query = &options->query;
    if (options->bin_count && query->bins.size)
        return xstrdup("give --bins or --bin-size, not both");
    bool binned = options->bin_count || query->bins.size;
    if (query->key_count == 0 && query->time_bins.size)
        query->keys[query->key_count++] = KEY_TIME;
    if (!options->has_keys && (binned || query->key_count == 0))
        query->keys[query->key_count++] = binned ? KEY_ADDRESS : KEY_OBJECT;
    bool bins_time = query_has_key(query, KEY_TIME) && options->bin_count;
    if (binned && !query_has_key(query, KEY_ADDRESS) && !bins_time && !(groups & OPTIONS_SCREEN))
        return xstrdup("--bins and --bin-size need the key address in --by");
    if (query->time_bins.size && !query_has_key(query, KEY_TIME))
        return xstrdup("--interval needs the key time in --by");
    return NULL;
}

char *options_parse(struct options *options, unsigned groups, int argc, char **argv)
{
    *options = (struct options){.path = "trace.ear", .sort = COLUMN_COUNT, .form = EXPORT_UNSET};
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        options->limits[column] = NAN;
    if (groups & OPTIONS_QUERY)
        groups |= OPTIONS_FILTERS | OPTIONS_MANY_TRACES;
    char *error = take_options(options, groups, argc, argv);
    if (error)
        return error;
    if (argc - optind > 1 && !(groups & OPTIONS_MANY_TRACES))
        return xasprintf("expected one trace, but got %d", argc - optind);
    options->has_operand = optind < argc;
    if (optind < argc)
        options->path = argv[optind];
    options->paths = optind < argc ? (const char *const *)argv + optind : &options->path;
    options->path_count = (size_t)MAX(argc - optind, 1);

    return complete_keys(options, groups);
}

struct cutoff cutoff_of(const struct options *options, bool ranked)
{
    if (options->has_cutoff)
        return options->cutoff;
    return (struct cutoff){0.1, 100, ranked && options->format == FORMAT_TEXT ? 40 : UINT64_MAX};
}

bool cutoff_lists(struct cutoff cutoff, size_t row, double share, double listed)
{
    return row < cutoff.rows ||
           (share >= cutoff.least && (listed < cutoff.cumulative || cutoff.cumulative >= 100));
}

void option_print_usage(const struct filter_definition *usage, FILE *out)
{
    int width = fprintf(out, "  --%s %s", usage->name, usage->argument ? usage->argument : "");
    fprintf(out, "%*s%s\n", MAX(HELP_COLUMN - width, 2), "", usage->help);
}

static void print_names(const char *heading, enum column first, enum column end, FILE *out)
{
    fprintf(out, "\n%s:", heading);
    int width = HELP_WIDTH;
    for (enum column column = first; column < end; column++) {
        const char *name = column_definitions[column].name;
        if (width + 1 + (int)strlen(name) >= HELP_WIDTH)
            width = fprintf(out, "\n ") - 1;
        width += fprintf(out, " %s", name);
    }
    fputc('\n', out);
}

void options_print_help(unsigned groups, FILE *out)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (is_taken(id, groups))
            option_print_usage(&definitions[id].usage, out);
    if (groups & (OPTIONS_QUERY | OPTIONS_DIFF)) {
        print_names("Keys", 0, KEY_COUNT, out);
        print_names("Measures", FIRST_MEASURE, COLUMN_COUNT, out);
    }
    if (!(groups & (OPTIONS_QUERY | OPTIONS_FILTERS)))
        return;
    fputs("\nFilters (commas separate alternatives):\n", out);
    for (enum filter_kind kind = 0; kind < FILTER_COUNT; kind++)
        option_print_usage(&filter_definitions[kind], out);
}
