/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds up samples, sums and counts by group: a query's part in a scan. */
#ifndef EARVIEW_QUERY_GROUPING_H
#define EARVIEW_QUERY_GROUPING_H

#include "viewer/query/grouper.h"

struct grouping {
    struct grouper *grouper;
    row_list rows; /* by group, with no places yet */
};

struct grouping *grouping_new(const struct query *query, const struct catalog *catalog);
void grouping_free(struct grouping *grouping);

/* For a scanner whose context is a grouping. */
bool grouping_take_samples(void *context, const struct batch *batch);
bool grouping_take_sums(void *context, const struct batch *batch);
void grouping_take_counts(void *context, const struct batch *batch);
void *grouping_fork(void *context);
void grouping_join(void *context, void *forked);

/* Adds what a row of SUMS, TOTALS or CONFLICTS has of accesses and counts. */
void add_counts(struct totals *totals, const struct decoder *decoder, uint32_t row);

#endif
