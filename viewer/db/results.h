/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the database keeps of a trace. */
#ifndef EARVIEW_DB_RESULTS_H
#define EARVIEW_DB_RESULTS_H

#include "viewer/data/dataset.h"
#include "viewer/profile/profile.h"

/* The region "" is all of them together. */
struct stored_result {
    const char *region, *name, *evidence;
    double value;
    bool is_counter; /* a cause of time, from which a model may predict it */
    bool replaces;   /* what was stored before: it is from a meter, or from --counts */
};

struct stored_call {
    const char *caller, *callee;
    double calls, seconds;
};

/* It owns its texts, so the trace can be closed. */
struct run_results {
    char uid[2 * TRACE_ID_SIZE + 1];
    const char *program, *host, *engine, *version; /* any may be NULL */
    uint64_t start_time, threads, processes;
    bool is_complete;
    LIST(struct stored_result) results;
    LIST(struct stored_call) calls;
    text_list texts;
};

/* Accesses and misses come from `counts` if that is not NULL. There are no results if the trace has
   no times of regions. */
struct run_results results_find(struct trace *trace, struct trace *counts,
                                const stretch_list *meter);
void results_free(struct run_results *run);

#endif
