/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/calls.h"

#include <string.h>

#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"
#include "viewer/support/text.h"

#define OTHER_KEYS (~(COLUMN(REGION) | COLUMN(THREAD) | COLUMN(PROCESS)))
#define DEEPEST_INDENT 12

bool calls_fit(const struct trace *trace, const struct query *query,
               const struct selection *selection)
{
    return query_has_key(query, KEY_REGION) && !(query_sources(query) & OTHER_KEYS) &&
           profile_answers(trace, selection);
}

struct profile_query calls_query(const struct options *options, enum profile_grouping grouping)
{
    return (struct profile_query){grouping, query_has_key(&options->query, KEY_THREAD),
                                  query_has_key(&options->query, KEY_RANK), &options->meter};
}

char *figure_title(const struct profile *profile, enum figure figure)
{
    const char *name = profile->names[figure];
    bool is_time = figure > FIGURE_CALLS && figure < FIGURE_ENERGY;
    return xstrndup(name, strlen(name) - (is_time ? strlen("_ns") : 0));
}

char *indented_name(const struct profile_row *row)
{
    return xasprintf("%*s%s", 2 * (int)MIN(row->depth, DEEPEST_INDENT), "",
                     row->region->name ? row->region->name : "-");
}

static bool is_shown(const struct printer *printer, const struct profile *profile,
                     enum figure figure)
{
    return printer->format != FORMAT_TEXT || profile_knows(profile, figure);
}

void add_figure_columns(struct printer *printer, const struct profile *profile)
{
    for (enum figure figure = 0; figure < profile->figure_count; figure++) {
        char *title = figure_title(profile, figure);
        if (is_shown(printer, profile, figure))
            printer_add_column(printer, profile->names[figure], title,
                               profile_evidence(profile, NULL, figure), true);
        free(title);
    }
    if (printer->format != FORMAT_TEXT)
        printer_add_column(printer, "time_evidence", NULL, NULL, false);
}

void add_figures(struct printer *printer, const struct profile *profile,
                 const struct profile_row *row)
{
    for (enum figure figure = 0; figure < profile->figure_count; figure++)
        if (is_shown(printer, profile, figure))
            printer_add(printer, row ? profile_value(row, figure) : text_value(NULL));
    if (printer->format != FORMAT_TEXT)
        printer_add(printer, text_value(row ? profile_evidence(profile, row, FIGURE_TIME) : NULL));
}

static char *path_of(const struct catalog *catalog, const struct region *region)
{
    char *path = xstrdup(region->name ? region->name : "");
    while ((region = caller_of(catalog, region)))
        path = reconcat(path, region->name ? region->name : "", " > ", path, NULL);
    return path;
}

static void add_row(struct printer *printer, const struct profile *profile,
                    struct profile_query query, const struct profile_row *row)
{
    const struct catalog *catalog = &profile->trace->catalog;
    bool is_text = printer->format == FORMAT_TEXT;
    char *text = is_text ? indented_name(row) : path_of(catalog, row->region);
    if (!is_text) {
        const struct region *caller = caller_of(catalog, row->region);
        printer_add(printer, text_value(row->region->name));
        printer_add(printer, text_value(caller ? caller->name : NULL));
    }
    printer_add(printer, text_value(text));
    free(text);
    if (query.by_rank)
        printer_add(printer, integer_value(VALUE_ID, row->rank));
    if (query.by_thread)
        printer_add(printer, integer_value(VALUE_ID, row->thread));
    add_figures(printer, profile, row);
}

void print_call_graph(struct trace *trace, const struct options *options,
                      const struct selection *selection)
{
    struct profile_query query = calls_query(options, PROFILE_PATHS);
    struct profile profile = profile_find(trace, selection, query);
    struct printer printer = {.format = options->format, .out = stdout};
    printer_add_column(&printer, "region", NULL, NULL, false);
    if (options->format == FORMAT_TEXT) {
        puts(CALLS_TITLE);
    } else {
        printer_add_column(&printer, "caller", NULL, NULL, false);
        printer_add_column(&printer, "path", NULL, NULL, false);
    }
    if (query.by_rank)
        printer_add_column(&printer, "rank", NULL, NULL, true);
    if (query.by_thread)
        printer_add_column(&printer, "thread", NULL, NULL, true);
    add_figure_columns(&printer, &profile);

    double longest = 0;
    for (size_t index = 0; index < profile.rows.count; index++)
        longest = MAX(longest, profile.rows.items[index].figures[FIGURE_TIME]);
    struct cutoff cutoff = cutoff_of(options, true);
    for (size_t index = 0; index < profile.rows.count; index++)
        if (cutoff_lists(cutoff, index,
                         100 * profile.rows.items[index].figures[FIGURE_TIME] / longest, 0))
            add_row(&printer, &profile, query, &profile.rows.items[index]);
    size_t left_out = profile.rows.count - printer.rows;
    printer_finish(&printer);
    if (left_out > 0 && options->format == FORMAT_TEXT)
        printf("%zu briefer row%s; --cutoff 0 lists all.\n", left_out, plural(left_out));
    profile_free(&profile);
}

char *report_calls(struct trace *trace, const struct options *options,
                   const struct selection *selection)
{
    if (!trace_table_columns(trace, EAR_TABLE_COUNTS))
        return xstrdup("this trace has no calls: no region ran, or it was imported");
    if ((options->has_keys && query_sources(&options->query) & OTHER_KEYS) ||
        !profile_answers(trace, selection))
        return xstrdup("--view calls can be grouped and filtered only by region, thread and rank");
    if (options->format == FORMAT_TEXT)
        print_opening(trace, &options->filter, NOT_KNOWN);
    print_call_graph(trace, options, selection);
    return NULL;
}
