/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/options.h"

#include <getopt.h>
#include <string.h>

#include "viewer/support/text.h"

enum option_id {
    OPTION_BY,
    OPTION_BINS,
    OPTION_BIN_SIZE,
    OPTION_SORT,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_SELF_TEST,
    OPTION_NO_COLOR,
    OPTION_ASCII,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

/* getopt_long returns an option's id plus this, and filters follow the options. */
#define FIRST_CODE 256

static const struct {
    unsigned group; /* 0: every command takes it */
    struct filter_definition usage;
} definitions[OPTION_COUNT] = {
    [OPTION_BY] = {OPTIONS_QUERY, {"by", "KEY,...", "group by these keys (default: object)"}},
    [OPTION_BINS] = {OPTIONS_QUERY, {"bins", "N", "divide the addresses into N equal bins"}},
    [OPTION_BIN_SIZE] = {OPTIONS_QUERY,
                         {"bin-size", "BYTES", "or into bins of this size, such as 4K"}},
    [OPTION_SORT] = {OPTIONS_QUERY, {"sort", "COLUMN", "order the rows by this column"}},
    [OPTION_FORMAT] = {0, {"format", "FORMAT", "text (default), csv or json"}},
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

/* The names of the first `count` columns, for the caller to free. */
static char *column_names(size_t count)
{
    char *names = xstrdup(column_definitions[0].name);
    for (size_t column = 1; column < count; column++)
        names = reconcat(names, names, " ", column_definitions[column].name, NULL);
    return names;
}

static char *unknown_column(const char *kind, const char *name, size_t choices)
{
    char *names = column_names(choices);
    return reconcat(names, "unknown ", kind, " '", name, "'; choose from: ", names, NULL);
}

static char *parse_keys(struct query *query, char *list)
{
    while (list) {
        const char *name = strsep(&list, ",");
        enum column key = column_named(name);
        if (key >= KEY_COUNT)
            return unknown_column("key", name, KEY_COUNT);
        if (!query_has_key(query, key))
            query->keys[query->key_count++] = key;
    }
    return NULL;
}

static char *parse_format(enum format *format, const char *name)
{
    static const char *const names[] = {"text", "csv", "json"};
    for (*format = 0; *format < ARRAY_SIZE(names); ++*format)
        if (text_equal(name, names[*format]))
            return NULL;
    return xasprintf("unknown format '%s'; choose from: text csv json", name);
}

static char *take_option(struct options *options, enum option_id id, char *argument)
{
    switch (id) {
    case OPTION_BY:
        return parse_keys(&options->query, argument);
    case OPTION_BINS:
        if (parse_number(argument, &options->bin_count) && options->bin_count > 0)
            return NULL;
        return xasprintf("--bins takes a number from 1 up, not '%s'", argument);
    case OPTION_BIN_SIZE:
        if (parse_size(argument, &options->query.bins.size) && options->query.bins.size > 0)
            return NULL;
        return xasprintf("--bin-size takes a size such as 64 or 4K, not '%s'", argument);
    case OPTION_SORT:
        options->sort = column_named(argument);
        return options->sort < COLUMN_COUNT ? NULL
                                            : unknown_column("column", argument, COLUMN_COUNT);
    case OPTION_FORMAT:
        return parse_format(&options->format, argument);
    case OPTION_OUTPUT:
        options->output = argument;
        return NULL;
    default:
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
                           FIRST_CODE + id};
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
        int id = code == 'h' ? OPTION_HELP : code == 'o' ? OPTION_OUTPUT : code - FIRST_CODE;
        if (id >= OPTION_COUNT)
            take_filter(&options->filter, (enum filter_kind)(id - OPTION_COUNT), optarg);
        else if (id >= 0)
            error = take_option(options, (enum option_id)id, optarg);
        else if (code == ':')
            error = xasprintf("%s needs a value", argv[optind - 1]);
        else if (optopt > 0 && optopt < FIRST_CODE)
            error = xasprintf("unknown option '-%c'; try --help", optopt);
        else
            error = xasprintf("unknown option '%s'; try --help", argv[optind - 1]);
    }
    return error;
}

char *options_parse(struct options *options, unsigned groups, int argc, char **argv)
{
    *options = (struct options){.path = "trace.ear", .sort = COLUMN_COUNT};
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

    struct query *query = &options->query;
    if (options->bin_count && query->bins.size)
        return xstrdup("give --bins or --bin-size, not both");
    bool binned = options->bin_count || query->bins.size;
    if (query->key_count == 0)
        query->keys[query->key_count++] = binned ? KEY_ADDRESS : KEY_OBJECT;
    if (binned && !query_has_key(query, KEY_ADDRESS) && !(groups & OPTIONS_SCREEN))
        return xstrdup("--bins and --bin-size need the key address in --by");
    return NULL;
}

static void print_usage(const struct filter_definition *usage, FILE *out)
{
    int width = fprintf(out, "  --%s %s", usage->name, usage->argument ? usage->argument : "");
    fprintf(out, "%*s%s\n", 31 - width, "", usage->help);
}

void options_print_help(unsigned groups, FILE *out)
{
    fputs("\nOptions:\n", out);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (is_taken(id, groups))
            print_usage(&definitions[id].usage, out);
    if (groups & OPTIONS_QUERY) {
        char *keys = column_names(KEY_COUNT);
        fprintf(out, "\nKeys:\n  %s\n", keys);
        free(keys);
    }
    if (!(groups & (OPTIONS_QUERY | OPTIONS_FILTERS)))
        return;
    fputs("\nFilters (commas separate alternatives):\n", out);
    for (enum filter_kind kind = 0; kind < FILTER_COUNT; kind++)
        print_usage(&filter_definitions[kind], out);
}
