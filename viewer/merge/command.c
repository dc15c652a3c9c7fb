/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview merge: several traces as one file. */
#include "viewer/merge/merge.h"
#include "viewer/report/command.h"
#include "viewer/support/output_file.h"

static char *run_merge(struct trace *trace, struct options *options)
{
    if (!options->output)
        return xstrdup("name the merged trace with -o OUT");
    struct output_file output;
    char *error = output_file_open(&output, options->output);
    if (error)
        return error;
    bool written = merge_write(trace, options->summary_only, output_file_write, &output);
    return output_file_close(
        &output, written ? NULL : xstrdup("the merged trace passes a limit of the format"));
}

const struct command merge_command = {
    .name = "merge",
    .summary = "Join traces of ranks or of repeated runs in one file.",
    .usage = "earview merge -o OUT [--summary-only] TRACE...",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_MERGE | OPTIONS_MANY_TRACES,
    .run = run_merge,
};
