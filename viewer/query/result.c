/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which columns a query's result has. */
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
        MEASURE_PAGE_WALKS,     MEASURE_WEIGHTED_MISSES,  MEASURE_LATENCY_SHARE,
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
