/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The buckets of a chart of latencies. */
#ifndef EARVIEW_CHART_BUCKETS_H
#define EARVIEW_CHART_BUCKETS_H

#include "viewer/query/query.h"

/* They widen as they go. None is narrower than the timer's step, which would comb the chart. */
struct buckets latency_buckets(const struct trace *trace);

/* Such as "129-192", for the caller to free. */
char *describe_bucket(struct range bucket);

#endif
