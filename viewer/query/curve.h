/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Miss-ratio curves, from the exact engine's estimates of reuse distance. */
#ifndef EARVIEW_QUERY_CURVE_H
#define EARVIEW_QUERY_CURVE_H

#include "viewer/query/query.h"

/* Sizes double from EAR_SMALLEST_CURVE_SIZE, up to 64 GiB. */
#define CURVE_POINTS 25
#define CURVE_SIZE(point) ((uint64_t)EAR_SMALLEST_CURVE_SIZE << (point))

struct curve {
    struct place place;
    double accesses;
    double misses[CURVE_POINTS]; /* in a thread's fully associative LRU cache of each size */
};

struct curves {
    LIST(struct curve) list; /* costliest first; the caller frees the items */
    size_t points;           /* after these, no curve falls any further */
};

/* Whether the trace has curves for these keys and conditions. */
bool curves_known(const struct query *query, const struct trace *trace,
                  const struct selection *selection);

/* One for each row of the query; none unless curves_known(). */
struct curves curves_find(const struct query *query, struct trace *trace,
                          const struct selection *selection);

#endif
