/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks the selected samples a chunk at a time, reading as little of the file as it can. */
#ifndef EARVIEW_QUERY_SCAN_H
#define EARVIEW_QUERY_SCAN_H

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

/* The columns by which a SUMS chunk is keyed, besides the store flag. */
#define SUM_KEYS (COLUMN(SITE) | COLUMN(OBJECT) | COLUMN(THREAD) | COLUMN(REGION) | COLUMN(PROCESS))

/* The columns of the samples from which the measures come. */
#define WEIGHED_COLUMNS                                                                            \
    (COLUMN(WEIGHT) | COLUMN(FLAGS) | COLUMN(LATENCY) | COLUMN(NEW_LINES) | COLUMN(LEVEL) |        \
     COLUMN(TLB))

/* The selected rows of one chunk, which is loaded in `decoder`. */
struct batch {
    struct decoder *decoder;
    struct chunk *chunk;
    size_t count;
    uint16_t rows[EAR_MAX_ROWS];
};

struct scanner {
    column_set columns; /* that take_samples reads */
    /* Returns false to end the scan. */
    bool (*take_samples)(void *context, const struct batch *batch);
    /* Optional. Is offered a chunk's sums if each of their rows is wholly in or out of the
       selection; returns false to get the samples after all. */
    bool (*take_sums)(void *context, const struct batch *batch);
    void *context;
    /* Optional, and both or neither. They spread the chunks over threads, in no set order. Each
       further thread gets a context from `fork`, which `join` folds into the first and frees. */
    void *(*fork)(void *context);
    void (*join)(void *context, void *forked);
    size_t thinning; /* above 1: visit only about one chunk in so many */
    bool backwards;  /* take the last chunks first */
};

/* Returns false if it needed samples of which a merge kept only the sums. */
bool scan(struct trace *trace, const struct selection *selection, const struct scanner *scanner);

struct scan_task {
    const struct selection *selection;
    struct scanner scanner;
    bool partial; /* set if it needed such samples */
};

/* Several scans that share what they decode. The first scanner decides the threads, the thinning
   and the direction, and any can end them all. */
void scan_together(struct trace *trace, struct scan_task *tasks, size_t count);

/* As scan(), for one of the trace's `tables`, with all its columns loaded. Conditions on columns
   that the table lacks are ignored: ask table_answers() first. */
void scan_table(struct trace *trace, enum ear_table table, const struct selection *selection,
                void (*take)(void *context, const struct batch *batch), void *context);

/* Whether the trace has the table, with `columns` and those that the selection needs. */
bool table_answers(const struct trace *trace, enum ear_table table,
                   const struct selection *selection, column_set columns);

/* Scans do this themselves. It is for long work between them; it may set `cancelled`. */
void tell_progress(struct trace *trace, size_t done, size_t all);

bool any_sample_selected(struct trace *trace, const struct selection *selection);

/* From the first sample's time to the last one's; first > last if there is none. */
struct range trace_time_span(const struct trace *trace);

#endif
