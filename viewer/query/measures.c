/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The values in a query's result, and how each is known. */
#include <math.h>

#include "viewer/query/margins.h"

static struct value count_value(const struct result *result, double count)
{
    if (result->counted && count >= 0 && count < 0x1p63)
        return integer_value(VALUE_COUNT, (uint64_t)count);
    return real_value(VALUE_ESTIMATE, count);
}

static double unless_missing(const struct totals *totals, column_set needed, double number)
{
    return totals->missing & (needed | COLUMN(WEIGHT)) ? NAN : number;
}

static struct value percent(double part, double whole)
{
    return real_value(VALUE_PERCENT, part == 0 ? 0 : 100 * part / whole);
}

static double latency_sum(const struct totals *totals)
{
    return totals->timed_accesses > 0 ? MAX(totals->latency_sum, 0) : NAN;
}

static double traffic(const struct result *result, const struct totals *totals)
{
    double lines = unless_missing(totals, COLUMN(NEW_LINES), totals->new_lines);
    if (result->counted || isnan(lines))
        lines = TOTAL(totals, L1_MISSES);
    return result->line_size == NOT_KNOWN ? NAN : lines * (double)result->line_size;
}

static struct value share(const struct result *result, const struct row *row)
{
    struct value part = result_value(result, row, result->ranking);
    return part.kind == VALUE_UNKNOWN ? part : percent(value_number(part), result->ranking_sum);
}

static struct value detail(const struct result *result, const struct row *row, enum column column)
{
    const struct query *query = &result->query;
    if (column == DETAIL_BIN_SIZE)
        return integer_value(VALUE_SIZE, query->bins.size);
    if (column == DETAIL_INTERVAL)
        return integer_value(VALUE_NANOSECONDS, query->time_bins.size);
    if (column == DETAIL_BUCKET_END && row->place.latency != NOT_KNOWN)
        return integer_value(VALUE_COUNT, bucket_of(&query->buckets, row->place.latency).last);
    return place_value(&row->place, column);
}

struct value result_value(const struct result *result, const struct row *row, enum column column)
{
    const struct totals *totals = &row->totals;
    if (column < FIRST_MEASURE)
        return detail(result, row, column);
    switch (column) {
    case MEASURE_SAMPLES:
        return integer_value(VALUE_COUNT, totals->samples);
    case MEASURE_ACCESSES:
        return count_value(result, unless_missing(totals, 0, totals->accesses));
    case MEASURE_LOADS:
        return count_value(
            result, unless_missing(totals, COLUMN(FLAGS), totals->accesses - totals->stores));
    case MEASURE_STORES:
        return count_value(result, unless_missing(totals, COLUMN(FLAGS), totals->stores));
    case MEASURE_LATENCY:
        return real_value(VALUE_MEAN, latency_sum(totals) / totals->timed_accesses);
    case MEASURE_LATENCY_SHARE:
        return percent(latency_sum(totals), result->latency_sum);
    case MEASURE_LATENCY_SUM:
        return real_value(VALUE_ESTIMATE, latency_sum(totals));
    case MEASURE_TRAFFIC:
        return real_value(VALUE_TRAFFIC, traffic(result, totals));
    case MEASURE_TLB_FILLS:
        return count_value(result, TOTAL(totals, TLB_MISSES) - TOTAL(totals, PAGE_WALKS));
    case MEASURE_WEIGHTED_MISSES:
        return count_value(result, totals_weighted_misses(totals));
    case MEASURE_LINE_USE:
        return real_value(VALUE_PERCENT, 100 * TOTAL(totals, USED_BYTES) / traffic(result, totals));
    case MEASURE_CONFLICTS:
        return count_value(result, TOTAL(totals, CONFLICTS));
    case MEASURE_LINE_CONFLICTS:
        return count_value(result, TOTAL(totals, LINE_CONFLICTS));
    case MEASURE_SHARE:
        return share(result, row);
    case MEASURE_CUMULATIVE_SHARE:
        return percent(row->cumulative, result->ranking_sum);
    case MEASURE_ACCESSES_MARGIN:
        return real_value(VALUE_ESTIMATE,
                          unless_missing(totals, 0, row_margin(row, MEASURE_ACCESSES)));
    case MEASURE_LATENCY_MARGIN:
        return real_value(VALUE_MEAN, row_margin(row, MEASURE_LATENCY));
    case COLUMN_COUNT:
        return text_value(NULL);
    default:
        return count_value(
            result,
            totals_count(totals, (enum ear_column_id)(column - MEASURE_L1_MISSES + FIRST_COUNT)));
    }
}

struct value result_total(const struct result *result, enum column measure)
{
    return result_value(result,
                        &(struct row){.totals = result->totals, .cumulative = result->ranking_sum},
                        measure);
}

bool result_knows(const struct result *result, enum column measure)
{
    /* No row knows what their sum does not, even with nothing missing. */
    struct row sum = {.totals = result->totals};
    sum.totals.missing = 0;
    if (measure >= FIRST_MEASURE && measure < MEASURE_SHARE &&
        result_value(result, &sum, measure).kind == VALUE_UNKNOWN)
        return false;

    for (size_t index = 0; index < result->rows.count; index++)
        if (result_value(result, &result->rows.items[index], measure).kind != VALUE_UNKNOWN)
            return true;
    return false;
}

const char *result_evidence(const struct result *result, enum column column)
{
    if (column == MEASURE_SHARE || column == MEASURE_CUMULATIVE_SHARE)
        column = result->ranking;
    if (column == MEASURE_CONFLICTS || column == MEASURE_LINE_CONFLICTS)
        return result->counted && !result->conflicts_sampled ? "exact" : "sampled";
    if (!result->counted || column <= MEASURE_SAMPLES || column >= MEASURE_ACCESSES_MARGIN)
        return column_definitions[column].evidence;
    return column <= MEASURE_STORES ? "exact" : "modelled";
}
