/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line of `earview db` and `earview model`, which have subcommands. */
#ifndef EARVIEW_REPORT_SUBCOMMAND_H
#define EARVIEW_REPORT_SUBCOMMAND_H

#include "viewer/data/dataset.h"
#include "viewer/report/options.h"

#define MOST_OPTIONS 32

struct arguments {
    text_list values[MOST_OPTIONS]; /* by the option's place in the family's list */
    char **operands;
    size_t operand_count;
    enum format format;
};

struct subcommand {
    const char *name, *operands, *summary;
    size_t fewest_operands, most_operands;
    uint32_t options; /* a bit for each that it takes */
    /* Returns NULL, or a message that the caller frees. */
    char *(*run)(const struct arguments *arguments);
};

/* Every option takes a value. */
struct family {
    const struct subcommand *subcommands;
    size_t subcommand_count;
    const struct filter_definition *options;
    size_t option_count;
    const char *summary;
};

/* argv[0] is the family's name. Returns NULL, or a message that the caller frees. */
char *family_run(const struct family *family, int argc, char **argv);

/* The last one given, or NULL. */
const char *argument_text(const struct arguments *arguments, size_t option);

/* The items between the commas of all its values. */
text_list argument_list(const struct arguments *arguments, size_t option);

/* Cuts NAME=VALUE in two, and returns the value; NULL if it is not of that form. */
char *split_assignment(char *text);

#endif
