/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the database keeps of a trace. */
#ifndef EARVIEW_DB_RESULTS_H
#define EARVIEW_DB_RESULTS_H

#include "viewer/profile/profile.h"

/* The texts last as long as the trace. The region "" is all of them together. */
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

struct run_results {
    LIST(struct stored_result) results;
    LIST(struct stored_call) calls;
};

/* Times, counters and energy. */
void results_add_profile(struct run_results *run, struct trace *trace, const stretch_list *meter);

/* Accesses and misses, as the trace's engine found them. */
void results_add_accesses(struct run_results *run, struct trace *trace, bool replaces);

#endif
