/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview info: the facts of a run as text, CSV or JSON. */
#include "viewer/report/command.h"
#include "viewer/report/records.h"
#include "viewer/report/sheet.h"

static char *run_info(struct trace *trace, struct options *options)
{
    if (options->format == FORMAT_TEXT) {
        struct sheet sheet = {0};
        sheet_add_facts(&sheet, trace);
        sheet_print(&sheet, stdout);
        sheet_free(&sheet);
        return NULL;
    }
    fact_list facts = run_facts(trace);
    if (options->format == FORMAT_CSV) {
        csv_write_names(&facts, stdout);
        csv_write_values(&facts, stdout);
    } else {
        json_write_record(&facts, true, stdout);
        putchar('\n');
    }
    free(facts.items);
    return NULL;
}

const struct command info_command = {
    .name = "info",
    .summary = "Show what was recorded, and how.",
    .usage = "earview info [OPTIONS] [TRACE...]",
    .option_groups = OPTIONS_MANY_TRACES,
    .run = run_info,
};
