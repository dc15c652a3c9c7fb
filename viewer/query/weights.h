/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the weights of samples count. Under some events only misses are sampled: then the weights
   count those, and say nothing of the accesses or of other misses. */
#ifndef EARVIEW_QUERY_WEIGHTS_H
#define EARVIEW_QUERY_WEIGHTS_H

#include "viewer/query/totals.h"
#include "viewer/trace/trace.h"

/* The column that they count in a region, which can be ACCESSES. */
enum ear_column_id weighed_column(const struct trace *trace, const struct region *region);
bool regions_weigh_differently(const struct trace *trace);

/* Moves the sum of the weights to that column. */
void totals_weigh_as(struct totals *totals, enum ear_column_id weighed);

#endif
