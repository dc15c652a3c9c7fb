/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the exact engine saw of threads using the same memory. The caller frees each list's items.
   A condition on a column that the table lacks is ignored; table_answers() tells. */
#ifndef EARVIEW_QUERY_SHARING_H
#define EARVIEW_QUERY_SHARING_H

#include "viewer/query/query.h"

/* The lines that two threads both touched. */
struct sharing {
    struct place place; /* its `thread` is the lower of the two */
    uint64_t other_thread, lines, written_lines;
};
typedef LIST(struct sharing) sharing_list;

/* For each pair of threads of which either is selected, within each row of the query; most lines
   first. The keys can be those of objects, and rank. */
sharing_list find_sharing(const struct query *query, struct trace *trace,
                          const struct selection *selection);

/* What one thread read or wrote of a contended line, in the epoch where that was at its worst. */
struct contention {
    struct place place; /* `address` is the line's */
    bool store;
    uint64_t bytes; /* a bit for each 64th of the line, lowest address first */
    uint64_t accesses, epoch, epochs;
    uint64_t line_accesses; /* by all threads */
    bool overlapping;       /* some thread wrote a byte of the line that another touched */
};
typedef LIST(struct contention) contention_list;

/* All the rows of each line of which any row is selected. The busiest line comes first, with its
   rows together and in the order of their threads. */
contention_list find_contention(struct trace *trace, const struct selection *selection);

bool is_same_line(const struct place *a, const struct place *b);

struct first_touch {
    struct place place; /* `address` is the lowest */
    uint64_t bytes;
};
typedef LIST(struct first_touch) first_touch_list;

/* The memory that each row of the query touched first; the most first. The keys can be those of
   code, objects, regions, threads and ranks. */
first_touch_list find_first_touches(const struct query *query, struct trace *trace,
                                    const struct selection *selection);

#endif
