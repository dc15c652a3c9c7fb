/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is known of a run as a whole. */
#ifndef EARVIEW_QUERY_FACTS_H
#define EARVIEW_QUERY_FACTS_H

#include "viewer/query/value.h"
#include "viewer/trace/trace.h"

struct fact {
    const char *name;
    struct value value;
    const char *note; /* its unit, and whether it is measured or estimated; or NULL */
};

typedef LIST(struct fact) fact_list;

/* The standard facts, known or not, then the trace's other settings. The caller frees the items. */
fact_list run_facts(const struct trace *trace);

/* Of the run, the share inside regions; and of that, the share in code the engine cannot see. */
struct value covered_share(const struct trace *trace);
struct value unseen_share(const struct trace *trace);

/* Never NULL. */
const char *latency_unit(const struct trace *trace);

/* What people should call the column `accesses`: under some events it counts other things. */
const char *weight_name(const struct trace *trace);

#endif
