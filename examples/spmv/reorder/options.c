/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "options.h"

#include <argp.h>
#include <err.h>
#include <math.h>
#include <string.h>

#include "runtime/spelling.h"
#include "viewer/support/text.h"

enum { DEFAULT_THREADS = 16, MOST_THREADS = 65536 };
enum {
    KEY_ROW_ORDER = 256,
    KEY_COLUMN_ORDER,
    KEY_COLUMNS,
    KEY_THRESHOLD,
    KEY_MAX_WINDOW,
    KEY_NO_SEARCH
};

const char *argp_program_version = "ear-reorder (eartrace) " EAR_VERSION;

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "OUT.mtx", 0, "Where to write the matrix; - is standard output", 1},
    {"row-permutation", KEY_ROW_ORDER, "FILE", 0,
     "Also write, on line i, the row of IN that is row i of OUT", 1},
    {"column-permutation", KEY_COLUMN_ORDER, "FILE", 0, "The same for columns", 1},
    {"method", 'm', "NAME", 0, "partition (the default), or windows", 1},
    {"threads", 't', "N", 0,
     "The threads that will multiply (16); also suits each power of two that divides N", 1},
    {"columns", KEY_COLUMNS, "RULE", 0,
     "Order the columns on their 'own', the 'same' as the rows, or 'keep' them. The default is "
     "same for a file that declares a symmetry, else own",
     1},
    {"quiet", 'q', NULL, 0, "Print no summary", 1},
    {NULL, 0, NULL, 0, "Each of these implies --method windows:", 2},
    {"window", 'w', "SIZE", 0, "Move SIZE rows as a unit (1), or a 'variable' number", 2},
    {"threshold", KEY_THRESHOLD, "DISTANCE", 0,
     "A variable window grows while rows are nearer than this (the mean distance)", 2},
    {"max-window", KEY_MAX_WINDOW, "SIZE", 0, "The most rows in a variable window (no limit)", 2},
    {"no-local-search", KEY_NO_SEARCH, NULL, 0, "Stop at the nearest-neighbour tour", 2},
    {0}};

struct parser {
    struct options options;
    bool partition_given, windows_implied, variable_implied;
    int32_t fixed_size;
};

static int32_t parse_count(struct argp_state *state, const char *what, const char *text,
                           int32_t most)
{
    uint64_t count = 0;
    if (!parse_number(text, &count) || count < 1 || count > (uint64_t)most)
        argp_error(state, "%s a number from 1 to %d, not '%s'", what, most, text);
    return (int32_t)count;
}

static int parse_name(struct argp_state *state, const char *kind, const char *choices,
                      const char *text)
{
    int choice = 0;
    char *error = parse_choice(&choice, kind, choices, text);
    if (error)
        argp_error(state, "%s", error);
    return choice;
}

static error_t parse_window_option(int key, const char *text, struct argp_state *state)
{
    struct parser *parser = state->input;
    struct window_settings *windows = &parser->options.windows;
    char *end;
    switch (key) {
    case 'w':
        windows->variable = strcmp(text, "variable") == 0;
        parser->fixed_size =
            windows->variable ? 0
                              : parse_count(state, "--window takes 'variable' or", text, INT32_MAX);
        break;
    case KEY_THRESHOLD:
        windows->threshold = strtod(text, &end);
        if (end == text || *end || !isfinite(windows->threshold) || windows->threshold < 0)
            argp_error(state, "--threshold takes a distance of 0 or more, not '%s'", text);
        parser->variable_implied = true;
        break;
    case KEY_MAX_WINDOW:
        windows->size = parse_count(state, "--max-window takes", text, INT32_MAX);
        parser->variable_implied = true;
        break;
    case KEY_NO_SEARCH:
        windows->local_search = false;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    parser->windows_implied = true;
    return 0;
}

static void finish(struct argp_state *state)
{
    struct parser *parser = state->input;
    struct options *options = &parser->options;
    if (!options->input || !options->outputs[PRODUCT_MATRIX])
        argp_error(state, "give a matrix, and -o with where to write the result");
    if (parser->windows_implied && parser->partition_given)
        argp_error(state, "--method partition has no windows");
    if (parser->variable_implied && parser->fixed_size)
        argp_error(state, "--threshold and --max-window are for --window variable");
    if (parser->windows_implied)
        options->method = METHOD_WINDOWS;
    options->windows.variable |= parser->variable_implied;
    if (!options->windows.variable)
        options->windows.size = MAX(1, parser->fixed_size);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct parser *parser = state->input;
    struct options *options = &parser->options;
    switch (key) {
    case 'o':
        options->outputs[PRODUCT_MATRIX] = text;
        return 0;
    case KEY_ROW_ORDER:
        options->outputs[PRODUCT_ROW_ORDER] = text;
        return 0;
    case KEY_COLUMN_ORDER:
        options->outputs[PRODUCT_COLUMN_ORDER] = text;
        return 0;
    case 'm':
        options->method = (enum method)parse_name(state, "method", "partition windows", text);
        parser->partition_given = options->method == METHOD_PARTITION;
        return 0;
    case 't':
        options->threads = parse_count(state, "--threads takes", text, MOST_THREADS);
        return 0;
    case KEY_COLUMNS:
        options->columns = (enum column_rule)parse_name(state, "rule", "own same keep", text);
        options->columns_given = true;
        return 0;
    case 'q':
        options->quiet = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->input)
            argp_error(state, "give one matrix; the result's name follows -o");
        options->input = text;
        return 0;
    case ARGP_KEY_END:
        finish(state);
        return 0;
    default:
        return parse_window_option(key, text, state);
    }
}

/* argp would refuse it too, but with no guess at what was meant. */
static void refuse_misspelt(const char *word)
{
    char *name = xstrndup(word, strcspn(word, "=")), *names = xstrdup(" help usage version");
    for (size_t i = 0; i < ARRAY_SIZE(OPTIONS); i++)
        names = reconcat(names, names, " ", OPTIONS[i].name, NULL);
    char *start = concat(" ", name + 2, NULL);
    if (!strstr(names, start)) {
        text_sanitize(name, false);
        errx(EXIT_ERROR, "unknown option '%s'%s; try --help", name,
             ear_suggest(name + 2, names, "--").text);
    }
    free(start);
    free(names);
    free(name);
}

struct options parse_options(int argc, char **argv)
{
    static const struct argp ARGP = {
        .options = OPTIONS,
        .parser = parse_option,
        .args_doc = "IN.mtx -o OUT.mtx",
        .doc = "Reorders a Matrix Market matrix so that, in y = A x, threads share less of x. "
               "IN may be - for standard input."};
    struct parser parser = {
        .options = {.threads = DEFAULT_THREADS,
                    .windows = {.threshold = -1, .size = INT32_MAX, .local_search = true}}};
    for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++)
        if (strncmp(argv[i], "--", 2) == 0)
            refuse_misspelt(argv[i]);
    argp_err_exit_status = EXIT_ERROR;
    argp_parse(&ARGP, argc, argv, 0, NULL, &parser);
    return parser.options;
}
