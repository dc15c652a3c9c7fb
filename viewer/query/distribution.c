/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/distribution.h"

#include "viewer/query/grouper.h"

struct distribution distribution_find(const struct result *result, struct trace *trace,
                                      const struct selection *selection)
{
    struct query finer = result->query;
    finer.keys[finer.key_count++] = KEY_BUCKET;
    const struct buckets *buckets = buckets_or_default(&finer.buckets);
    struct distribution distribution = {.bucket_count = buckets->count + 1};
    distribution.weights = xcalloc(result->rows.count, distribution.bucket_count * sizeof(double));

    struct row_finder finder;
    row_finder_init(&finder, result);
    struct result parts = query_run(&finer, trace, selection);
    for (size_t index = 0; index < parts.rows.count; index++) {
        const struct row *part = &parts.rows.items[index];
        size_t row = numbering_find(&finder.rows, query_identity(&result->query, &part->place));
        size_t bucket = bucket_number(buckets, (int64_t)part->place.latency);
        if (row < result->rows.count)
            distribution.weights[row * distribution.bucket_count + bucket] +=
                part->totals.timed_accesses;
    }
    result_free(&parts);
    row_finder_free(&finder);
    return distribution;
}

struct value distribution_share(const struct distribution *distribution, size_t row, size_t bucket)
{
    const double *weights = distribution->weights + row * distribution->bucket_count;
    double sum = 0;
    for (size_t index = 0; index < distribution->bucket_count; index++)
        sum += weights[index];
    return real_value(VALUE_PERCENT, 100 * weights[bucket] / sum);
}
