/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is wrong with a run's use of memory, and what to try. */
#ifndef EARVIEW_FINDINGS_FINDINGS_H
#define EARVIEW_FINDINGS_FINDINGS_H

#include "viewer/query/facts.h"
#include "viewer/query/selection.h"

/* The numbers that a finding can give beside its sentences. They are columns of CSV and JSON. */
#define FINDING_FIGURES(X)                                                                         \
    X(accesses)                                                                                    \
    X(address)                                                                                     \
    X(latency_ns)                                                                                  \
    X(footprint)                                                                                   \
    X(traffic)                                                                                     \
    X(stride)                                                                                      \
    X(struct_size)                                                                                 \
    X(used_bytes)                                                                                  \
    X(pages) X(walk_share) X(remote_share) X(busiest_thread) X(imbalance) X(page_faults)

struct finding_figures {
#define FIGURE_MEMBER(name) struct value name;
    FINDING_FIGURES(FIGURE_MEMBER)
};

/* What shows a finding's evidence best. */
enum finding_view {
    SHOW_CACHE_LINE, /* the line at place.address, by byte and thread */
    SHOW_SOURCE,     /* the source at place.site */
    SHOW_ADDRESSES,  /* place.object by address and thread */
    SHOW_THREADS     /* place.region by thread */
};

struct finding {
    const char *kind; /* "false-sharing" */
    enum finding_view view;
    /* Its object, site and region. The address is that of a contended line, or NOT_KNOWN. */
    struct place place;
    const char *location; /* file.c:12, or NULL */
    const char *field;    /* or NULL */
    char *threads;        /* 0-3,6 */
    char *title;          /* "False sharing in queue.consumed" */
    char *evidence;       /* sentences */
    char *advice;         /* a sentence that goes on from "Try: " */
    /* Wall time in nanoseconds, and its percentage of the covered time. Both are estimates. */
    struct value time_lost, share;
    bool is_remark; /* it costs nothing on the machine of the run, and has no time lost */
    struct finding_figures figures; /* unknown where they do not apply */
};

struct findings {
    LIST(struct finding) list; /* costliest first, then the remarks */
    LIST(char *) questions;    /* what this trace cannot settle, and which engine would */
};

/* Reads the sums, and a bounded part of the samples. The result points into the trace's catalog. */
struct findings findings_find(struct trace *trace, const struct selection *selection);
void findings_free(struct findings *findings);

#endif
