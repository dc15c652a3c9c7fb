/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview export: a trace for other tools. */
#include "viewer/export/export.h"
#include "viewer/html/page.h"
#include "viewer/query/scan.h"
#include "viewer/report/command.h"
#include "viewer/report/sentences.h"
#include "viewer/support/output_file.h"

static void write_form(struct trace *trace, const struct options *options,
                       const struct selection *selection, FILE *out)
{
    if (options->form == EXPORT_EVENTS)
        events_write(trace, selection, options->format == FORMAT_JSON, out);
    else if (options->form == EXPORT_CALLGRIND)
        callgrind_write(trace, selection, out);
    else
        html_write(trace, &options->filter, selection, out);
}

static char *write_output(struct trace *trace, const struct options *options,
                          const struct selection *selection)
{
    if (trace->summarized && (options->form != EXPORT_CALLGRIND ||
                              selection_columns(selection) & ~(SUM_KEYS | COLUMN(FLAGS))))
        return xstrdup(SUMMARY_ONLY_MESSAGE);
    struct output_file output;
    char *error = output_file_open(&output, options->output ? options->output : "-");
    if (error)
        return error;
    write_form(trace, options, selection, output.stream);
    return output_file_close(&output, NULL);
}

static char *run_export(struct trace *trace, struct options *options)
{
    if (options->form == EXPORT_UNSET)
        return xstrdup("choose a form with --to events, --to callgrind or --to html");
    struct selection selection;
    char *error = filter_compile(&options->filter, trace, &selection);
    if (!error)
        error = write_output(trace, options, &selection);
    selection_free(&selection);
    return error;
}

const struct command export_command = {
    .name = "export",
    .summary = "Write a trace as CSV events, a callgrind profile or a web page.",
    .usage = "earview export --to events|callgrind|html [-o OUT] [FILTERS] [TRACE...]",
    .option_groups =
        OPTIONS_FORMAT | OPTIONS_EXPORT | OPTIONS_OUTPUT | OPTIONS_FILTERS | OPTIONS_MANY_TRACES,
    .run = run_export,
};
