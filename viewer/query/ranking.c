/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The order of a result's rows, and what their shares are of. */
#include "viewer/query/query.h"
#include "viewer/support/numbering.h"
#include "viewer/support/order.h"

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
                                            MEASURE_WEIGHTED_MISSES, MEASURE_L1_MISSES,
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

struct ordering {
    const struct result *result;
    enum column column;
    uint64_t flip; /* all ones to put the largest first */
    /* Of a column of texts: each one's place among them. */
    struct numbering texts;
    uint64_t *text_ranks;
};

static int compare_texts(const void *a, const void *b)
{
    return value_compare(text_value(*(const char *const *)a), text_value(*(const char *const *)b));
}

static uint64_t text_key(const char *text)
{
    return key_with(0, (uintptr_t)text);
}

static void rank_texts(struct ordering *ordering)
{
    const struct result *result = ordering->result;
    LIST(const char *) texts = {0};
    for (size_t index = 0; index < result->rows.count; index++) {
        const char *text = result_value(result, &result->rows.items[index], ordering->column).text;
        if (numbering_is_new(&ordering->texts, text_key(text)))
            LIST_ADD(texts, text);
    }
    LIST_SORT(texts, compare_texts);
    ordering->text_ranks = xcalloc(texts.count, sizeof *ordering->text_ranks);
    for (size_t rank = 1; rank < texts.count; rank++)
        ordering->text_ranks[numbering_find(&ordering->texts, text_key(texts.items[rank]))] = rank;
    free(texts.items);
}

static uint64_t value_key(const struct ordering *ordering, struct value value)
{
    if (ordering->text_ranks)
        return ordering->text_ranks[numbering_find(&ordering->texts, text_key(value.text))];
    if (value.kind == VALUE_UNKNOWN)
        return 0;
    return value.kind >= VALUE_ESTIMATE ? real_key(value.real) : value.integer + 1;
}

/* The column's value and, within a bin, the lowest address; then the costs, and the bin. */
#define ROW_KEYS (2 + COST_PARTS + 1)

static void find_row_keys(const void *item, uint64_t *keys, const void *context)
{
    const struct row *row = item;
    const struct ordering *ordering = context;
    struct costs costs = totals_costs(&row->totals);
    *keys++ =
        ordering->flip ^ value_key(ordering, result_value(ordering->result, row, ordering->column));
    *keys++ = ordering->column == KEY_ADDRESS ? ordering->flip ^ row->totals.addresses.first : 0;
    for (size_t part = 0; part < COST_PARTS; part++)
        *keys++ = ~real_key(costs.parts[part]);
    *keys = row->place.address;
}

static int compare_in(const struct row *a, const struct row *b, enum column column)
{
    return value_compare(place_value(&a->place, column), place_value(&b->place, column));
}

static int compare_places(const void *a, const void *b, const void *context)
{
    const struct query *query = &((const struct ordering *)context)->result->query;
    int order = 0;
    for (size_t index = 0; !order && index < query->key_count; index++)
        order = compare_in(a, b, query->keys[index]);
    return order ? order : compare_in(a, b, DETAIL_ORIGIN);
}

void result_sort(struct result *result, enum column column, bool reverse)
{
    if (column == MEASURE_SHARE || column == MEASURE_CUMULATIVE_SHARE)
        column = result_cost(result);
    bool largest_first = column >= FIRST_MEASURE || column == DETAIL_SIZE;
    struct ordering ordering = {result, column, .flip = largest_first != reverse ? UINT64_MAX : 0};
    if (!column_is_numeric(column))
        rank_texts(&ordering);
    LIST_SORT_BY(result->rows, .width = ROW_KEYS, .find_keys = find_row_keys,
                 .compare = compare_places, .context = &ordering);
    numbering_free(&ordering.texts);
    free(ordering.text_ranks);
    result_rank_by(result, column);
}
