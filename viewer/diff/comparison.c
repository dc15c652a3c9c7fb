/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/diff/comparison.h"

#include <math.h>

#include "viewer/query/conflicts.h"
#include "viewer/query/margins.h"
#include "viewer/support/order.h"

/* The machine's other work moves latencies from run to run by far more than sampling does, and one
   run cannot show how far. So much of the larger value is put down to that. */
#define LATENCY_DRIFT (1.0 / 3)

static void run_side(struct comparison *comparison, const struct query *query, struct trace *trace,
                     const struct selection *common, enum side side, bool conflicts)
{
    const renumbering *processes = &trace->files.items[side]->processes;
    range_list ids = {0};
    for (size_t index = 0; index < processes->count; index++)
        LIST_ADD(ids,
                 (struct range){processes->items[index].common, processes->items[index].common});
    struct selection selection = {0};
    selection_require_all(&selection, common);
    selection_require(&selection, EAR_COLUMN_PROCESS, ids);

    struct result *result = &comparison->results[side], *whole = &comparison->wholes[side];
    *result = query_run(query, trace, &selection);
    if (conflicts)
        result_sample_conflicts(result, trace, &selection);
    result_find_margins(result, trace, &selection);
    *whole = query_run(&(struct query){.sampled = !result->counted}, trace, &selection);
    result_find_margins(whole, trace, &selection);
    comparison->sums[side] =
        (struct row){.totals = result->totals,
                     .margins = whole->rows.count ? whole->rows.items[0].margins : NULL};
    selection_free(&selection);
}

void comparison_run(struct comparison *comparison, const struct query *query, struct trace *trace,
                    const struct selection *selection, bool conflicts)
{
    *comparison = (struct comparison){0};
    struct matching matching = matching_find(trace);
    struct numbering pairs = {0};
    for (enum side side = SIDE_OLD; side < SIDES; side++) {
        run_side(comparison, query, trace, selection, side, conflicts);
        struct result *result = &comparison->results[side];
        result_sort(result, query->keys[0], false);
        for (size_t index = 0; index < result->rows.count; index++) {
            const struct row *row = &result->rows.items[index];
            size_t number =
                number_of(&pairs, matched_identity(&matching, query, side, &row->place));
            if (number == comparison->pairs.count)
                LIST_ADD(comparison->pairs, (struct row_pair){0});
            comparison->pairs.items[number].rows[side] = row;
        }
    }
    numbering_free(&pairs);
    matching_free(&matching);
}

void comparison_free(struct comparison *comparison)
{
    for (enum side side = SIDE_OLD; side < SIDES; side++) {
        result_free(&comparison->results[side]);
        result_free(&comparison->wholes[side]);
    }
    free(comparison->pairs.items);
}

struct row_pair comparison_totals(const struct comparison *comparison)
{
    struct row_pair pair = {0};
    for (enum side side = SIDE_OLD; side < SIDES; side++)
        pair.rows[side] = comparison->results[side].rows.count ? &comparison->sums[side] : NULL;
    return pair;
}

bool comparison_knows(const struct comparison *comparison, enum column measure)
{
    const struct result *old = &comparison->results[SIDE_OLD],
                        *new = &comparison->results[SIDE_NEW];
    bool old_knows = result_knows(old, measure), new_knows = result_knows(new, measure);
    return (old_knows || new_knows) && (old_knows || !old->rows.count) &&
           (new_knows || !new->rows.count);
}

static double share_of(const struct result *result, const struct row *row, enum column measure)
{
    if (measure == MEASURE_LATENCY || measure == MEASURE_LATENCY_SUM ||
        measure == MEASURE_LATENCY_SHARE)
        return value_number(result_value(result, row, MEASURE_LATENCY_SHARE));
    if (measure == MEASURE_LINE_USE)
        measure = MEASURE_TRAFFIC;
    double whole = value_number(result_total(result, measure));
    return whole > 0 ? 100 * value_number(result_value(result, row, measure)) / whole : 0;
}

struct change comparison_change(const struct comparison *comparison, struct row_pair pair,
                                enum column measure)
{
    struct change change = {0};
    for (enum side side = SIDE_OLD; side < SIDES; side++) {
        if (!pair.rows[side])
            continue;
        const struct result *result = &comparison->results[side];
        change.values[side] = result_value(result, pair.rows[side], measure);
        change.margin = hypot(change.margin, row_margin(pair.rows[side], measure));
        change.share = fmax(change.share, share_of(result, pair.rows[side], measure));
    }
    bool is_mean = measure == MEASURE_LATENCY || measure == MEASURE_LINE_USE;
    for (enum side side = SIDE_OLD; side < SIDES; side++)
        if (!pair.rows[side] && !is_mean)
            change.values[side] = (struct value){.kind = change.values[!side].kind};

    double old = value_number(change.values[SIDE_OLD]);
    bool known = change.values[SIDE_OLD].kind != VALUE_UNKNOWN &&
                 change.values[SIDE_NEW].kind != VALUE_UNKNOWN;
    change.amount = known ? value_number(change.values[SIDE_NEW]) - old : NAN;
    change.percent = change.amount == 0 ? 0 : 100 * change.amount / old;
    if (known && (measure == MEASURE_LATENCY || measure == MEASURE_LATENCY_SUM))
        change.margin += LATENCY_DRIFT * fmax(old, old + change.amount);
    return change;
}

const char *change_verdict(const struct comparison *comparison, struct change change)
{
    if (change.amount == 0)
        return "same";
    if (isnan(change.amount) || (isnan(change.margin) && !comparison->results[SIDE_NEW].counted))
        return NULL;
    if (fabs(change.amount) <= change.margin)
        return "within noise";
    return change.amount > 0 ? "higher" : "lower";
}

struct ordering {
    const struct comparison *comparison;
    enum column measure;
};

static void find_pair_keys(const void *item, uint64_t *keys, const void *context)
{
    const struct ordering *ordering = context;
    const struct row_pair *pair = item;
    struct change change = comparison_change(ordering->comparison, *pair, ordering->measure);
    keys[0] = ~real_key(fmax(fabs(change.amount), 0));
    keys[1] = ~real_key(change.share);
    for (enum side side = SIDE_OLD; side < SIDES; side++)
        keys[2 + side] = (uintptr_t)pair->rows[side];
}

void comparison_sort(struct comparison *comparison, enum column measure)
{
    LIST_SORT_BY(comparison->pairs, .width = 2 + SIDES, .find_keys = find_pair_keys,
                 .context = &(struct ordering){comparison, measure});
}
