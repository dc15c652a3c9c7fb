/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/chart/buckets.h"

#include <inttypes.h>

#define FIRST_BOUND 8u
#define LAST_BOUND 8192u

struct buckets latency_buckets(const struct trace *trace)
{
    uint64_t step = catalog_number(&trace->catalog, "timer_step");
    step = step < LAST_BOUND ? step : 1;
    struct buckets buckets = {0};
    for (uint32_t bound = FIRST_BOUND; bound <= LAST_BOUND; bound *= 2) {
        if (bound / 4 >= MAX(step, FIRST_BOUND))
            buckets.bounds[buckets.count++] = bound / 4 * 3;
        if (bound >= step)
            buckets.bounds[buckets.count++] = bound;
    }
    return buckets;
}

char *describe_bucket(struct range bucket)
{
    if (bucket.first == 0)
        return xasprintf("up to %" PRIu64, bucket.last);
    if (bucket.last == UINT64_MAX)
        return xasprintf("over %" PRIu64, bucket.first - 1);
    return xasprintf("%" PRIu64 "-%" PRIu64, bucket.first, bucket.last);
}
