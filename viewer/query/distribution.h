/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the timed accesses of each row of a result fall into latency buckets. */
#ifndef EARVIEW_QUERY_DISTRIBUTION_H
#define EARVIEW_QUERY_DISTRIBUTION_H

#include "viewer/query/query.h"

struct distribution {
    size_t bucket_count;
    double *weights; /* by row, then bucket; the caller frees them */
};

/* For the rows in their present order, and the buckets of the result's query. */
struct distribution distribution_find(const struct result *result, struct trace *trace,
                                      const struct selection *selection);

struct value distribution_share(const struct distribution *distribution, size_t row, size_t bucket);

#endif
