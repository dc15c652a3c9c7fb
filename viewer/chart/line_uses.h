/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which bytes of one cache line each thread reads and writes. */
#ifndef EARVIEW_CHART_LINE_USES_H
#define EARVIEW_CHART_LINE_USES_H

#include "viewer/query/query.h"
#include "viewer/query/line_bytes.h"

/* The loads, or the stores, that one thread made to the line from one line of source. */
struct line_use {
    struct place place;
    bool store;
    uint64_t parts; /* a bit for each of LINE_PARTS, lowest address first */
    double accesses, timed_accesses, latency_sum;
};

struct line_uses {
    struct range line;
    LIST(struct line_use) list; /* by thread; the caller frees the items */
    /* 0 if the uses are estimated from the samples of the whole run. Otherwise the exact engine
       found the line contended in so many epochs, and they are its counts for the worst one. */
    uint64_t epochs;
};

/* The selection must lie within the line. */
struct line_uses find_line_uses(struct trace *trace, const struct selection *selection,
                                struct range line);

/* The line's bytes from the first of the parts to the last. There must be one. */
struct range bytes_of_parts(struct range line, uint64_t parts);

/* One sentence on whether and how the threads share the line. */
const char *describe_sharing(const struct line_uses *uses);

/* The place of the most contended selected line, where the trace lists those. Otherwise that of a
   heavy one, found by going again and again into the heaviest range of addresses. Its address is
   NOT_KNOWN if no sample is selected. */
struct place find_hot_line(struct trace *trace, const struct selection *selection,
                           uint64_t line_size, enum column weight);

#endif
