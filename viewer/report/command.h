/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What every command does around its own work: options, the trace, messages and exit status. */
#ifndef EARVIEW_REPORT_COMMAND_H
#define EARVIEW_REPORT_COMMAND_H

#include "viewer/report/options.h"

#define EXIT_TROUBLE 2

struct command {
    const char *name, *summary;
    const char *usage;
    unsigned option_groups;
    size_t trace_count; /* that it must be given; 0: as the option groups say */
    /* Returns NULL, or an error message that the caller frees. */
    char *(*run)(struct trace *trace, struct options *options);
    /* In place of `run`, for a command that reads no trace. */
    char *(*run_alone)(struct options *options);
    /* In place of both, for a command with subcommands, which reads its own arguments. */
    char *(*run_family)(int argc, char **argv);
};

extern const struct command report_command, info_command;
extern const struct command diff_command, merge_command, export_command;
extern const struct command db_command, model_command;
extern const struct command findings_command;
extern const struct command import_command, doctor_command, mark_command;

/* argv[0] is the command's name. Returns the exit status. */
int command_main(const struct command *command, int argc, char **argv);

void print_version(void);

/* The message for a word, or NULL, that is none of the commands in `names`. */
char *command_mistake(const char *parent, const char *typed, const char *names);

/* Prints and frees `error`, if there is one, and checks that the output was written. Returns the
   exit status. */
int command_finish(char *error);

#endif
