/* SPDX-License-Identifier: GPL-3.0-or-later */
/* queries TRACE: times what a screen asks of the query layer. Each line has a query's name, whether
   it must be answered at once, its samples, its milliseconds and the longest wait for progress. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "viewer/query/bins.h"
#include "viewer/query/events.h"
#include "viewer/query/scan.h"

#define BINS 64
#define LISTED_EVENTS 10000

struct stopwatch {
    double start, last_told, longest_wait;
    bool cancels;
};

static double milliseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static bool note_progress(void *context, double done)
{
    struct stopwatch *watch = context;
    watch->longest_wait = MAX(watch->longest_wait, milliseconds() - watch->last_told);
    watch->last_told = milliseconds();
    return !(watch->cancels && done > 0.1);
}

static void lap(struct stopwatch *watch, const char *name, const char *kind, uint64_t samples)
{
    note_progress(watch, 1);
    printf("%s %s %" PRIu64 " %.1f %.1f\n", name, kind, samples, milliseconds() - watch->start,
           watch->longest_wait);
    *watch = (struct stopwatch){.start = milliseconds(), .last_told = milliseconds()};
}

static uint64_t run(struct trace *trace, struct query query, const struct selection *selection)
{
    struct result result = query_run(&query, trace, selection);
    result_sort(&result, result_natural_order(&result), false);
    uint64_t samples = result.totals.samples;
    result_free(&result);
    return samples;
}

int main(int argc, char **argv)
{
    struct stopwatch watch = {.start = milliseconds(), .last_told = milliseconds()};
    struct trace trace;
    if (argc != 2 || trace_open(&trace, argv[1]))
        errx(EXIT_FAILURE, "usage: queries TRACE");
    trace.progress = note_progress;
    trace.progress_context = &watch;
    struct selection all = {0}, one_thread = {0};
    selection_require_range(&one_thread, EAR_COLUMN_THREAD, (struct range){1, 1});

    uint64_t samples = 0;
    const enum column overview[] = {KEY_OBJECT, KEY_THREAD, KEY_REGION};
    for (size_t index = 0; index < ARRAY_SIZE(overview); index++)
        samples = run(&trace, (struct query){.key_count = 1, .keys = {overview[index]}}, &all);
    lap(&watch, "open,overview", "first", samples);
    lap(&watch, "line", "sums",
        run(&trace, (struct query){.key_count = 1, .keys = {KEY_LINE}}, &all));
    lap(&watch, "line,one-thread", "sums",
        run(&trace, (struct query){.key_count = 1, .keys = {KEY_LINE}}, &one_thread));

    range_list extents = find_extents(&trace, &all, false);
    struct query map = {.key_count = 1,
                        .keys = {KEY_ADDRESS, KEY_TIME},
                        .bins = bins_rounded(&extents, 0, BINS),
                        .time_bins.size = trace_time_span(&trace).last / BINS + 1};
    lap(&watch, "address", "scan", run(&trace, map, &all));
    map.key_count = 2;
    lap(&watch, "address,time", "scan", run(&trace, map, &all));
    lap(&watch, "bucket", "scan",
        run(&trace, (struct query){.key_count = 1, .keys = {KEY_BUCKET}}, &all));
    struct events events = find_events(&trace, &all, EVENTS_SLOWEST, false, LISTED_EVENTS);
    lap(&watch, "slowest-events", "scan", events.selected);
    watch.cancels = true;
    lap(&watch, "cancelled-at-10%", "scan", run(&trace, map, &all));

    free(events.kept.items);
    free(extents.items);
    selection_free(&one_thread);
    trace_close(&trace);
}
