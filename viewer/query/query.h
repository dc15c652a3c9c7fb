/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one query behind every table: select samples, group them by keys, and total each group. */
#ifndef EARVIEW_QUERY_QUERY_H
#define EARVIEW_QUERY_QUERY_H

#include "viewer/query/scales.h"
#include "viewer/query/selection.h"
#include "viewer/query/totals.h"
#include "viewer/trace/trace.h"

struct query {
    size_t key_count;            /* 0 gives a single row */
    enum column keys[KEY_COUNT]; /* each at most once */
    struct bins bins;            /* for KEY_ADDRESS */
    struct bins time_bins;       /* for KEY_TIME */
    struct buckets buckets;      /* for KEY_BUCKET */
    bool find_sites;             /* give each row a site, even if no key needs one */
    bool find_objects;           /* the same for an object */
    bool keep_ids;               /* a row for each id, even where several have one name */
    bool sampled;                /* estimate from the samples, even if there are counts */
};

struct row {
    struct place place; /* where the keys leave a choice, that of the costliest part */
    struct totals totals;
    double cumulative;     /* the ranking, summed up to this row by the last sort */
    const double *margins; /* by measure; NULL unless result_find_margins() found them */
};

typedef LIST(struct row) row_list;

struct result {
    struct query query;
    const struct trace *trace;
    row_list rows;
    struct totals totals;
    double latency_sum; /* over the rows, counting a negative sum as 0 */
    uint64_t line_size;
    bool counted;           /* from the exact engine's counts rather than from samples */
    bool conflicts_sampled; /* by result_sample_conflicts() */
    bool about_tlb;         /* the event of all its rows is a TLB miss */
    bool partial;           /* it needed samples of which a merge kept only the sums */
    enum column ranking;    /* what MEASURE_SHARE is a share of; result_cost() until sorted */
    double ranking_sum;
    double *margins;
};

bool query_has_key(const struct query *query, enum column key);

/* The columns of the samples that decide the keys. */
column_set query_sources(const struct query *query);

/* Fill `columns`, and return how many. The first gives the keys and their details; the second adds
   the measures that are worth a person's reading. */
size_t query_key_columns(const struct query *query, enum column columns[COLUMN_COUNT]);
size_t result_columns(const struct result *result, enum column columns[COLUMN_COUNT]);

/* True of every measure. */
bool query_has_column(const struct query *query, enum column column);

/* The rows are in no set order. */
struct result query_run(const struct query *query, struct trace *trace,
                        const struct selection *selection);
void result_free(struct result *result);

struct query_task {
    struct query query;
    const struct selection *selection;
    struct result result;
};

/* The same for several, which then decode each chunk only once. */
void queries_run(struct query_task *tasks, size_t count, struct trace *trace);

struct value result_value(const struct result *result, const struct row *row, enum column column);

/* Of all the rows together. */
struct value result_total(const struct result *result, enum column measure);

/* Whether any row has a value for the measure. */
bool result_knows(const struct result *result, enum column measure);

/* "measured", "estimated", "exact", "modelled" or "sampled"; NULL for what is no measure. */
const char *result_evidence(const struct result *result, enum column column);

/* The known measure that best says what a row costs: latency, else misses, else accesses. */
enum column result_cost(const struct result *result);

/* By number if the first key is one, and otherwise by cost. */
enum column result_natural_order(const struct result *result);

/* Makes a measure that adds up over rows the ranking, and any other column the cost. */
void result_rank_by(struct result *result, enum column column);

/* Ranks by the column. Puts the largest measures and sizes first, and anything else in ascending
   order. */
void result_sort(struct result *result, enum column column, bool reverse);

#endif
