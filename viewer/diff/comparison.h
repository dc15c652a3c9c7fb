/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One query on two traces, with the rows of both side by side. */
#ifndef EARVIEW_DIFF_COMPARISON_H
#define EARVIEW_DIFF_COMPARISON_H

#include "viewer/diff/matching.h"

/* NULL on a side that lacks the row. */
struct row_pair {
    const struct row *rows[SIDES];
};

struct comparison {
    struct result results[SIDES];
    struct result wholes[SIDES]; /* without keys, for the margins of the totals */
    struct row sums[SIDES];
    LIST(struct row_pair) pairs;
};

/* The trace is made of two files, the old one first. With `conflicts`, samples are searched for
   them where they were not counted. */
void comparison_run(struct comparison *comparison, const struct query *query, struct trace *trace,
                    const struct selection *selection, bool conflicts);
void comparison_free(struct comparison *comparison);

struct row_pair comparison_totals(const struct comparison *comparison);

/* Whether both sides know the measure. */
bool comparison_knows(const struct comparison *comparison, enum column measure);

struct change {
    struct value values[SIDES]; /* a count is 0 on a side that lacks the row */
    double amount, percent; /* new less old; NAN if not known, and the percentage infinite from 0 */
    double margin;          /* of the amount, at 95%; NAN if not known */
    double share;           /* the row's percentage of the total, on the side where that is more */
};

struct change comparison_change(const struct comparison *comparison, struct row_pair pair,
                                enum column measure);

/* "same", "within noise", "higher" or "lower"; NULL if there is no telling. */
const char *change_verdict(const struct comparison *comparison, struct change change);

/* Largest change first. */
void comparison_sort(struct comparison *comparison, enum column measure);

#endif
