/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts the rows of batches into groups by the numbers in the columns behind a query's keys. That
   is fast; the few groups that result are then named, and those of equal names make one row. */
#ifndef EARVIEW_QUERY_GROUPER_H
#define EARVIEW_QUERY_GROUPER_H

#include "viewer/query/query.h"
#include "viewer/query/scan.h"
#include "viewer/support/numbering.h"

/* With more, it pays to fetch ahead. */
#define MOST_CACHED_GROUPS 2048

struct grouper {
    struct query query;
    const struct catalog *catalog;
    column_set columns; /* that a batch must have loaded */
    size_t width;
    enum ear_column_id sources[KEY_COUNT];
    struct numbering numbering;
    LIST(uint64_t) values;         /* `width` for each group */
    uint32_t groups[EAR_MAX_ROWS]; /* of the last batch, in step with its rows */
    uint64_t keys[EAR_MAX_ROWS];
};

struct grouper *grouper_new(const struct query *query, const struct catalog *catalog);
void grouper_free(struct grouper *grouper);

/* Fills `groups`. New groups get the next numbers. */
void grouper_sort(struct grouper *grouper, const struct batch *batch);

static inline size_t grouper_count(const struct grouper *grouper)
{
    return grouper->numbering.count;
}

/* The number here of a group of `other`, which is for the same query. Quickest from its last group
   back. */
size_t grouper_adopt(struct grouper *grouper, const struct grouper *other, size_t group);

struct place grouper_place(const struct grouper *grouper, size_t group);

/* An order that does not depend on which group was met first. */
int grouper_compare(const struct grouper *grouper, size_t a, size_t b);

/* Equal for two places just when the query puts them in one row; a key for a numbering. */
uint64_t query_identity(const struct query *query, const struct place *place);

/* Finds the row of a finished result that each sample belongs to, for a second pass. */
struct row_finder {
    struct grouper *grouper;
    struct numbering rows;
    size_t row_count;
    LIST(size_t) row_of_group;
};

void row_finder_init(struct row_finder *finder, const struct result *result);
void row_finder_free(struct row_finder *finder);
void row_finder_sort(struct row_finder *finder, const struct batch *batch);

/* For an index in the last batch; `row_count` or more if the result has no such row. */
static inline size_t row_finder_row(const struct row_finder *finder, size_t index)
{
    return finder->row_of_group.items[finder->grouper->groups[index]];
}

#endif
