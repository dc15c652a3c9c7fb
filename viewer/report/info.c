/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview info: the facts of a run as text, CSV or JSON. */
#include "viewer/report/command.h"
#include "viewer/report/printer.h"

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
    struct printer printer = {.format = options->format, .out = stdout, .is_record = true};
    for (size_t index = 0; index < facts.count; index++)
        printer_add_column(&printer, facts.items[index].name, NULL, NULL, false);
    for (size_t index = 0; index < facts.count; index++)
        printer_add(&printer, facts.items[index].value);
    printer_finish(&printer);
    free(facts.items);
    return NULL;
}

const struct command info_command = {
    .name = "info",
    .summary = "Show what was recorded, and how.",
    .usage = "earview info [OPTIONS] [TRACE...]",
    .option_groups = OPTIONS_FORMAT | OPTIONS_MANY_TRACES,
    .run = run_info,
};
