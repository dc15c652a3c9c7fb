/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calls, time, counters and energy of regions. All but the self time include nested regions. */
#ifndef EARVIEW_PROFILE_PROFILE_H
#define EARVIEW_PROFILE_PROFILE_H

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

enum component { COMPONENT_NODE, COMPONENT_CPU, COMPONENT_MEMORY, COMPONENT_GPU, COMPONENT_COUNT };

enum figure {
    FIGURE_CALLS,
    FIGURE_TIME,        /* of the longest of the threads that began it */
    FIGURE_SELF_TIME,   /* that thread's, outside nested regions */
    FIGURE_THREAD_TIME, /* summed over all threads */
    FIGURE_ENERGY,      /* by component, in joules */
    FIGURE_POWER = FIGURE_ENERGY + COMPONENT_COUNT,
    FIGURE_FREQUENCY = FIGURE_POWER + COMPONENT_COUNT,
    FIGURE_COUNTER, /* the trace's counters follow */
    MOST_FIGURES = FIGURE_COUNTER + EAR_MAX_COUNTERS
};

enum profile_grouping {
    PROFILE_WHOLE, /* the outermost regions together */
    PROFILE_NAMES,
    PROFILE_PATHS /* the call graph, callers first */
};

/* What a meter's log, or a sensor, says of a stretch of time. */
struct stretch {
    const char *host; /* NULL: the only one */
    enum figure figure;
    double start, end; /* Unix seconds */
    double rate;       /* watts, or MHz */
};
typedef LIST(struct stretch) stretch_list;

struct profile_query {
    enum profile_grouping grouping;
    bool by_thread, by_rank;   /* energy is a node's, so with these it is not known */
    const stretch_list *meter; /* optional; it takes the place of sensors for its components */
};

struct profile_row {
    const struct region *region;
    size_t depth;                 /* in the call graph */
    uint64_t thread, rank;        /* NOT_KNOWN unless grouped by */
    uint64_t estimated;           /* a bit for each figure */
    double figures[MOST_FIGURES]; /* NAN: not known; times are in nanoseconds */
};

struct profile {
    const struct trace *trace;
    LIST(struct profile_row) rows;
    size_t figure_count;
    const char *names[MOST_FIGURES];
    uint64_t known, estimated; /* a bit for each figure that is so in any row */
};

/* Whether the selection is only of what a profile can tell apart: regions, threads and ranks. */
bool profile_answers(const struct trace *trace, const struct selection *selection);

struct profile profile_find(struct trace *trace, const struct selection *selection,
                            struct profile_query query);
void profile_free(struct profile *profile);

/* Whether any row has a value for it. */
bool profile_knows(const struct profile *profile, enum figure figure);
struct value profile_value(const struct profile_row *row, enum figure figure);

/* "measured" or "estimated"; or "slowed" for what the exact engine's own work is part of. A NULL
 * row stands for all. */
const char *profile_evidence(const struct profile *profile, const struct profile_row *row,
                             enum figure figure);

/* NULL for an outermost region. */
const struct region *caller_of(const struct catalog *catalog, const struct region *region);

#endif
