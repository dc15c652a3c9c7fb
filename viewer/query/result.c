/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The columns of a query's result: which there are, and the order of the rows. */
#include "viewer/query/query.h"

bool query_has_key(const struct query *query, enum column key)
{
    for (size_t index = 0; index < query->key_count; index++)
        if (query->keys[index] == key)
            return true;
    return false;
}

column_set query_sources(const struct query *query)
{
    column_set sources = 0;
    for (size_t index = 0; index < query->key_count; index++)
        sources |= COLUMN_SET(column_definitions[query->keys[index]].source);
    return sources;
}

size_t query_key_columns(const struct query *query, enum column columns[COLUMN_COUNT])
{
    static const struct {
        enum column key, detail;
    } details[] = {{KEY_OBJECT, DETAIL_ORIGIN},
                   {KEY_OBJECT, DETAIL_SIZE},
                   {KEY_LINE, KEY_FUNCTION},
                   {KEY_LINE, DETAIL_EXPRESSION},
                   {KEY_INSTRUCTION, KEY_LINE},
                   {KEY_INSTRUCTION, KEY_FUNCTION},
                   {KEY_INSTRUCTION, DETAIL_EXPRESSION},
                   {KEY_ADDRESS, DETAIL_BIN_SIZE},
                   {KEY_TIME, DETAIL_INTERVAL},
                   {KEY_BUCKET, DETAIL_BUCKET_END}};
    bool listed[COLUMN_COUNT] = {false};
    size_t count = 0;
    for (size_t index = 0; index < query->key_count; index++) {
        columns[count++] = query->keys[index];
        for (size_t pair = 0; pair < ARRAY_SIZE(details); pair++) {
            enum column detail = details[pair].detail;
            if (details[pair].key == query->keys[index] && !listed[detail] &&
                !query_has_key(query, detail)) {
                listed[detail] = true;
                columns[count++] = detail;
            }
        }
    }
    return count;
}

static bool is_worth_reading(const struct result *result, enum column measure)
{
    if (measure == result->ranking)
        return true;
    switch (measure) {
    case MEASURE_SAMPLES:
        return !result->counted;
    case MEASURE_SHARE:
        return result->ranking != MEASURE_LATENCY_SHARE;
    case MEASURE_TLB_FILLS:
    case MEASURE_PAGE_WALKS:
        return result->about_tlb && result_knows(result, measure);
    default:
        return result_knows(result, measure);
    }
}

size_t result_columns(const struct result *result, enum column columns[COLUMN_COUNT])
{
    static const enum column order[] = {
        MEASURE_SAMPLES,        MEASURE_ACCESSES,         MEASURE_ACCESSES_MARGIN,
        MEASURE_LOADS,          MEASURE_STORES,           MEASURE_LATENCY,
        MEASURE_LATENCY_MARGIN, MEASURE_L1_MISSES,        MEASURE_L2_MISSES,
        MEASURE_LLC_MISSES,     MEASURE_TLB_MISSES,       MEASURE_TLB_FILLS,
        MEASURE_PAGE_WALKS,     MEASURE_EXPOSED_MISSES,   MEASURE_LATENCY_SHARE,
        MEASURE_SHARE,          MEASURE_CUMULATIVE_SHARE, MEASURE_TRAFFIC,
        MEASURE_LINE_USE,       MEASURE_CONFLICTS,        MEASURE_LINE_CONFLICTS};
    size_t count = query_key_columns(&result->query, columns);
    bool ranking_listed = false;
    for (size_t index = 0; index < ARRAY_SIZE(order); index++) {
        ranking_listed |= order[index] == result->ranking;
        if (is_worth_reading(result, order[index]))
            columns[count++] = order[index];
    }
    if (!ranking_listed)
        columns[count++] = result->ranking;
    return count;
}

bool query_has_column(const struct query *query, enum column column)
{
    enum column columns[COLUMN_COUNT];
    for (size_t count = query_key_columns(query, columns); count > 0; count--)
        if (columns[count - 1] == column)
            return true;
    return column >= FIRST_MEASURE && column < COLUMN_COUNT;
}

void result_free(struct result *result)
{
    free(result->rows.items);
    free(result->margins);
    *result = (struct result){0};
}

static bool adds_up(enum column column)
{
    return column >= FIRST_MEASURE && column < MEASURE_SHARE && column != MEASURE_LATENCY &&
           column != MEASURE_LINE_USE;
}

void result_rank_by(struct result *result, enum column column)
{
    result->ranking = adds_up(column) ? column : result_cost(result);
    result->ranking_sum = 0;
    for (size_t index = 0; index < result->rows.count; index++) {
        struct row *row = &result->rows.items[index];
        row->cumulative = result->ranking_sum +=
            value_number(result_value(result, row, result->ranking));
    }
}

enum column result_cost(const struct result *result)
{
    static const enum column preferred[] = {MEASURE_TLB_MISSES, MEASURE_LATENCY_SHARE,
                                            MEASURE_EXPOSED_MISSES, MEASURE_L1_MISSES,
                                            MEASURE_ACCESSES};
    for (size_t index = !result->about_tlb; index < ARRAY_SIZE(preferred); index++)
        if (result_knows(result, preferred[index]))
            return preferred[index];
    return MEASURE_SAMPLES;
}

enum column result_natural_order(const struct result *result)
{
    const struct query *query = &result->query;
    return query->key_count && column_is_numeric(query->keys[0]) ? query->keys[0]
                                                                 : result_cost(result);
}

/* What orders a row, worked out once. The keys break the last ties. */
struct sort_key {
    struct value value;
    uint64_t address, tie_address;
    struct costs costs;
    const struct row *row;
};

struct ordering {
    const struct result *result;
    int direction;
};

static int compare_in(const struct row *a, const struct row *b, enum column column)
{
    return value_compare(place_value(&a->place, column), place_value(&b->place, column));
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct ordering *ordering = context;
    const struct query *query = &ordering->result->query;
    const struct sort_key *a = *(const struct sort_key *const *)left;
    const struct sort_key *b = *(const struct sort_key *const *)right;
    int order = value_compare(a->value, b->value);
    order = order ? order : COMPARE(a->address, b->address);
    if (order)
        return ordering->direction * order;

    order = costs_compare(&b->costs, &a->costs);
    order = order ? order : COMPARE(a->tie_address, b->tie_address);
    for (size_t index = 0; !order && index < query->key_count; index++)
        order = compare_in(a->row, b->row, query->keys[index]);
    return order ? order : compare_in(a->row, b->row, DETAIL_ORIGIN);
}

static void sort_rows(struct result *result, enum column column, int direction)
{
    size_t count = result->rows.count;
    struct sort_key *keys = xcalloc(count, sizeof *keys);
    const struct sort_key **order = xcalloc(count, sizeof *order);
    for (size_t index = 0; index < count; index++) {
        const struct row *row = &result->rows.items[index];
        keys[index] =
            (struct sort_key){.value = result_value(result, row, column),
                              .address = column == KEY_ADDRESS ? row->totals.addresses.first : 0,
                              .costs = totals_costs(&row->totals),
                              .tie_address = row->place.address,
                              .row = row};
        order[index] = &keys[index];
    }
    qsort_r(order, count, sizeof *order, compare_rows, &(struct ordering){result, direction});

    /* Rows are large, so they move just once, along the cycles of the order. */
    for (size_t start = 0; start < count; start++) {
        struct row first = result->rows.items[start];
        for (size_t to = start, from; order[to]; to = from) {
            from = (size_t)(order[to] - keys);
            result->rows.items[to] = from == start ? first : result->rows.items[from];
            order[to] = NULL;
        }
    }
    free(order);
    free(keys);
}

void result_sort(struct result *result, enum column column, bool reverse)
{
    if (column == MEASURE_SHARE || column == MEASURE_CUMULATIVE_SHARE)
        column = result_cost(result);
    bool largest_first = column >= FIRST_MEASURE || column == DETAIL_SIZE;
    sort_rows(result, column, largest_first != reverse ? -1 : 1);
    result_rank_by(result, column);
}
