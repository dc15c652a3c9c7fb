/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which samples a query is about, in terms of the trace's own columns. */
#ifndef EARVIEW_QUERY_SELECTION_H
#define EARVIEW_QUERY_SELECTION_H

#include "viewer/query/column.h"
#include "viewer/query/ranges.h"

/* Holds if the column's value, under the mask, is in the ranges. */
struct condition {
    enum ear_column_id column;
    uint64_t mask;
    range_list ranges;
};

/* All conditions must hold, so a zeroed selection takes every sample. */
struct selection {
    LIST(struct condition) conditions;
};

void selection_free(struct selection *selection);

/* Copies the conditions of `other`. */
void selection_require_all(struct selection *selection, const struct selection *other);

/* Takes over `ranges`. */
void selection_require(struct selection *selection, enum ear_column_id column, range_list ranges);
void selection_require_range(struct selection *selection, enum ear_column_id column,
                             struct range range);
void selection_require_flag(struct selection *selection, enum ear_sample_flag flag, bool set);

/* Keeps the samples that grouping by `key` would put in one row with `place`. */
void selection_require_same(struct selection *selection, const struct catalog *catalog,
                            enum column key, const struct place *place);

/* The narrowest range outside which the selection allows no value of the column. */
struct range selection_bounds(const struct selection *selection, enum ear_column_id column);

/* Those that the conditions look at. */
column_set selection_columns(const struct selection *selection);

typedef bool place_test(const struct catalog *catalog, const struct place *place,
                        const void *wanted);

/* Adds the ids of the sites, objects, regions or processes that pass. Returns whether any did. */
bool add_matching_ids(range_list *ids, const struct catalog *catalog, enum ear_column_id column,
                      place_test *test, const void *wanted);

#endif
