/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/sentences.h"

#include <stdio.h>

#include "viewer/query/facts.h"
#include "viewer/query/readable.h"

static char *describe_share(struct value share, const char *whole, const char *evidence)
{
    if (share.kind == VALUE_UNKNOWN)
        return xstrdup("unknown");
    return xasprintf("%s of %s (%s)", READABLE(share), whole, evidence);
}

char *describe_coverage(const struct trace *trace)
{
    char *covered = describe_share(covered_share(trace), "the run", "estimated");
    char *unseen = describe_share(unseen_share(trace), "that", "estimated");
    char *text = xasprintf("Covered: %s; in unseen code: %s", covered, unseen);
    free(covered);
    free(unseen);
    return text;
}

const char *describe_emptiness(const struct trace *trace)
{
    return trace->samples ? "No samples match the filters." : "The trace has no samples.";
}

static const char *setting_or_unknown(const struct trace *trace, const char *name)
{
    const char *text = catalog_setting(&trace->catalog, name);
    return text ? text : "unknown";
}

const char *program_name(const struct trace *trace)
{
    const char *program = catalog_setting(&trace->catalog, "program");
    return program ? lbasename(program) : "unknown program";
}

void print_opening(const struct trace *trace, const struct filter *filter, uint64_t selected)
{
    char *coverage = describe_coverage(trace);
    size_t threads = trace->catalog.thread_count;
    printf("%s\n%s: %s sample%s from %zu thread%s", coverage, program_name(trace),
           READABLE_INTEGER(VALUE_COUNT, trace->samples), plural(trace->samples), threads,
           plural(threads));
    if (trace->catalog.processes.entries.count > 1)
        printf(" of %zu processes", trace->catalog.processes.entries.count);
    printf("; engine %s, event %s", setting_or_unknown(trace, "engine"),
           setting_or_unknown(trace, "event"));
    free(coverage);
    uint64_t lost = catalog_number(&trace->catalog, "lost");
    if (lost != 0 && lost != NOT_KNOWN)
        printf("; %s lost", READABLE_INTEGER(VALUE_COUNT, lost));
    uint64_t threshold = catalog_number(&trace->catalog, "min_latency");
    if (threshold != 0 && threshold != NOT_KNOWN)
        printf("; latency from %s %s", READABLE_INTEGER(VALUE_COUNT, threshold),
               latency_unit(trace));
    uint64_t events = catalog_number(&trace->catalog, "counted_events");
    if (events != NOT_KNOWN)
        printf("; %s events (measured)", READABLE_INTEGER(VALUE_COUNT, events));
    if (trace_is(trace, "engine", "exact"))
        printf("\nModelled cache: %s", setting_or_unknown(trace, "cache"));

    char *filters = filter_describe(filter);
    if (filters && selected == NOT_KNOWN)
        printf("\nFilters: %s", filters);
    else if (filters)
        printf("\nFilters: %s (%s sample%s)", filters, READABLE_INTEGER(VALUE_COUNT, selected),
               plural(selected));
    free(filters);
    fputs("\n\n", stdout);
}
