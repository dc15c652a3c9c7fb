/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one query behind every table: select samples, group them by keys, and total each group. */
#ifndef EARVIEW_QUERY_QUERY_H
#define EARVIEW_QUERY_QUERY_H

#include "viewer/query/selection.h"
#include "viewer/query/tally.h"
#include "viewer/trace/trace.h"

/* Equal ranges of addresses, one of which starts at `origin`. */
struct bins {
    uint64_t origin, size;
};

/* The addresses that share a bin with `address`. */
struct range bin_of(struct bins bins, uint64_t address);

struct query {
    size_t key_count;
    enum column keys[KEY_COUNT]; /* each at most once */
    struct bins bins;            /* for KEY_ADDRESS */
    bool find_sites;             /* give each row a site, even if no key needs one */
};

struct row {
    struct place place; /* where the keys leave a choice, that of the costliest part */
    struct totals totals;
};

struct result {
    struct query query;
    LIST(struct row) rows;
    struct totals totals;
    double latency_sum; /* over the rows, counting a negative sum as 0 */
    uint64_t line_size;
};

bool query_has_key(const struct query *query, enum column key);

/* Fills `columns` with the keys, their details and the measures; returns how many. */
size_t query_columns(const struct query *query, enum column columns[COLUMN_COUNT]);

bool query_has_column(const struct query *query, enum column column);

/* The rows are in no set order. */
struct result query_run(const struct query *query, struct trace *trace,
                        const struct selection *selection);
void result_free(struct result *result);

struct value result_value(const struct result *result, const struct row *row, enum column column);

/* By number if the first key is one, and otherwise by cost. */
enum column result_natural_order(const struct result *result);

/* Puts the largest measures and sizes first, and anything else in ascending order. */
void result_sort(struct result *result, enum column column, bool reverse);

#endif
