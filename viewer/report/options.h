/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line that earview's commands and earview-tui share. */
#ifndef EARVIEW_REPORT_OPTIONS_H
#define EARVIEW_REPORT_OPTIONS_H

#include <stdio.h>

#include "viewer/query/filter.h"
#include "viewer/query/query.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };

/* The sets of options that a command can take, beyond --format, --help and --version. */
enum option_group {
    OPTIONS_QUERY = 1, /* with the filters and many traces */
    OPTIONS_SCREEN = 2,
    OPTIONS_OUTPUT = 4,
    OPTIONS_DOCTOR = 8,
    OPTIONS_FILTERS = 16,
    OPTIONS_MANY_TRACES = 32
};

struct options {
    const char *path; /* the first of the operands */
    const char *const *paths;
    size_t path_count;  /* at least 1 */
    const char *output; /* NULL: not given */
    enum format format;
    struct query query; /* its bins have a size only if one was asked for */
    uint64_t bin_count; /* 0: not asked for */
    enum column sort;   /* COLUMN_COUNT: not asked for */
    struct filter filter;
    bool has_operand, self_test, no_color, ascii, help, version;
};

/* Returns NULL, or a message that the caller frees. Either way, clear the filter afterwards. */
char *options_parse(struct options *options, unsigned groups, int argc, char **argv);

void options_print_help(unsigned groups, FILE *out);

#endif
