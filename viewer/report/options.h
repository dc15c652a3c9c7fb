/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line that earview's commands and earview-tui share. */
#ifndef EARVIEW_REPORT_OPTIONS_H
#define EARVIEW_REPORT_OPTIONS_H

#include <getopt.h>
#include <stdio.h>

#include "viewer/profile/profile.h"
#include "viewer/query/filter.h"
#include "viewer/query/query.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };

/* The sets of options that a command can take, beyond --help and --version. */
enum option_group {
    OPTIONS_QUERY = 1, /* with the filters and many traces */
    OPTIONS_SCREEN = 2,
    OPTIONS_OUTPUT = 4,
    OPTIONS_DOCTOR = 8,
    OPTIONS_FILTERS = 16,
    OPTIONS_MANY_TRACES = 32,
    OPTIONS_REPORT = 64,
    OPTIONS_DIFF = 128,
    OPTIONS_MERGE = 256,
    OPTIONS_EXPORT = 512,
    OPTIONS_MARK = 1024,
    OPTIONS_FORMAT = 2048
};

enum report_view {
    REPORT_TOTALS,
    REPORT_CURVE,
    REPORT_SHARING,
    REPORT_CONTENTION,
    REPORT_FIRST_TOUCH,
    REPORT_CALLS
};
enum export_form { EXPORT_UNSET = -1, EXPORT_EVENTS, EXPORT_CALLGRIND, EXPORT_HTML };

/* Rows are listed down to the `least` share and up to the `cumulative` one, but at least `rows`. */
struct cutoff {
    double least, cumulative;
    uint64_t rows;
};

struct options {
    const char *path; /* the first of the operands */
    const char *const *paths;
    size_t path_count;  /* at least 1 */
    const char *output; /* NULL: not given */
    const char *name;   /* the same */
    bool remove;
    const char *meter_path;
    stretch_list meter; /* once the command has read it */
    enum format format;
    struct query query; /* its bins have a size only if one was asked for */
    uint64_t bin_count; /* 0: not asked for */
    enum column sort;   /* COLUMN_COUNT: not asked for */
    struct filter filter;
    enum report_view view;
    enum export_form form;
    struct cutoff cutoff;
    size_t measure_count; /* 0: not asked for */
    enum column measures[COLUMN_COUNT];
    double limits[COLUMN_COUNT]; /* of --fail-above, in percent; NAN: none */
    bool has_keys, has_cutoff, has_buckets, summary_only;
    bool limit_passed; /* set by a command, for exit status 1 */
    bool has_operand, self_test, no_color, ascii, help, version;
};

/* Returns NULL, or a message that the caller frees. Either way, clear the filter afterwards. */
char *options_parse(struct options *options, unsigned groups, int argc, char **argv);

/* The one asked for; or else, for text that is in order of cost, one that spares people a long
 * tail. */
struct cutoff cutoff_of(const struct options *options, bool ranked);

/* For a row's number, its share, and that of the rows listed before it. */
bool cutoff_lists(struct cutoff cutoff, size_t row, double share, double listed);

void options_print_help(unsigned groups, FILE *out);
void option_print_usage(const struct filter_definition *usage, FILE *out);

/* What getopt_long returns for a long option starts here, past all letters. */
#define FIRST_OPTION_CODE 256

/* The message for what getopt_long has just refused. */
char *option_mistake(int code, int argc, char **argv, const struct option *known);

#endif
