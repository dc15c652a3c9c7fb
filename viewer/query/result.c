/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The columns of a query's result: which there are, their values, and their order. */
#include "viewer/query/query.h"

bool query_has_key(const struct query *query, enum column key)
{
    for (size_t index = 0; index < query->key_count; index++)
        if (query->keys[index] == key)
            return true;
    return false;
}

size_t query_columns(const struct query *query, enum column columns[COLUMN_COUNT])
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
                   {KEY_ADDRESS, DETAIL_BIN_SIZE}};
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
    for (enum column measure = FIRST_MEASURE; measure < COLUMN_COUNT; measure++)
        columns[count++] = measure;
    return count;
}

bool query_has_column(const struct query *query, enum column column)
{
    enum column columns[COLUMN_COUNT];
    for (size_t count = query_columns(query, columns); count > 0; count--)
        if (columns[count - 1] == column)
            return true;
    return false;
}

void result_free(struct result *result)
{
    free(result->rows.items);
    *result = (struct result){0};
}

static struct value estimate(const struct totals *totals, column_set needed, enum value_kind kind,
                             double number)
{
    return totals->missing & (needed | COLUMN(WEIGHT)) ? text_value(NULL)
                                                       : real_value(kind, number);
}

static struct value latency(const struct result *result, const struct totals *totals,
                            enum column column)
{
    if (!(totals->timed_accesses > 0))
        return text_value(NULL);
    double sum = MAX(totals->latency_sum, 0);
    if (column == MEASURE_LATENCY)
        return real_value(VALUE_MEAN, sum / totals->timed_accesses);
    return real_value(VALUE_PERCENT, sum > 0 ? 100 * sum / result->latency_sum : 0);
}

struct value result_value(const struct result *result, const struct row *row, enum column column)
{
    const struct totals *totals = &row->totals;
    switch (column) {
    case DETAIL_BIN_SIZE:
        return integer_value(VALUE_SIZE, result->query.bins.size);
    case MEASURE_SAMPLES:
        return integer_value(VALUE_COUNT, totals->samples);
    case MEASURE_ACCESSES:
        return estimate(totals, 0, VALUE_ESTIMATE, totals->accesses);
    case MEASURE_LOADS:
        return estimate(totals, COLUMN(FLAGS), VALUE_ESTIMATE, totals->accesses - totals->stores);
    case MEASURE_STORES:
        return estimate(totals, COLUMN(FLAGS), VALUE_ESTIMATE, totals->stores);
    case MEASURE_LATENCY:
    case MEASURE_LATENCY_SHARE:
        return latency(result, totals, column);
    case MEASURE_TRAFFIC:
        if (result->line_size == NOT_KNOWN)
            return text_value(NULL);
        return estimate(totals, COLUMN(NEW_LINES), VALUE_TRAFFIC,
                        totals->new_lines * (double)result->line_size);
    default:
        return place_value(&row->place, column);
    }
}

enum column result_natural_order(const struct result *result)
{
    enum column first = result->query.keys[0];
    if (column_is_numeric(first))
        return first;
    return result->totals.timed_accesses > 0 ? MEASURE_LATENCY_SHARE : MEASURE_ACCESSES;
}

struct ordering {
    const struct result *result;
    enum column column;
    int direction;
};

static int compare_in(const struct result *result, const struct row *a, const struct row *b,
                      enum column column)
{
    return value_compare(result_value(result, a, column), result_value(result, b, column));
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct ordering *ordering = context;
    const struct result *result = ordering->result;
    const struct row *a = left;
    const struct row *b = right;
    int order = compare_in(result, a, b, ordering->column);
    if (!order && ordering->column == KEY_ADDRESS)
        order = COMPARE(a->totals.addresses.first, b->totals.addresses.first);
    if (order)
        return ordering->direction * order;

    order = totals_compare(&b->totals, &a->totals);
    for (size_t index = 0; !order && index < result->query.key_count; index++)
        order = compare_in(result, a, b, result->query.keys[index]);
    return order ? order : compare_in(result, a, b, DETAIL_ORIGIN);
}

void result_sort(struct result *result, enum column column, bool reverse)
{
    bool largest_first = column >= FIRST_MEASURE || column == DETAIL_SIZE;
    struct ordering ordering = {result, column, largest_first != reverse ? -1 : 1};
    if (result->rows.count > 0)
        qsort_r(result->rows.items, result->rows.count, sizeof(struct row), compare_rows,
                &ordering);
}
