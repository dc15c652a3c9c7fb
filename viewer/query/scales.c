/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/scales.h"

struct bins bins_normalized(struct bins bins)
{
    uint64_t size = MAX(bins.size, 1);
    return (struct bins){bins.origin % size, size};
}

struct range bin_of(struct bins bins, uint64_t value)
{
    bins = bins_normalized(bins);
    uint64_t first = bin_start(bins, value);
    uint64_t size = value < bins.origin ? bins.origin : bins.size;
    return (struct range){first, first + MIN(size - 1, UINT64_MAX - first)};
}

const struct buckets *buckets_or_default(const struct buckets *buckets)
{
    static const struct buckets usual = {7, {16, 32, 64, 128, 256, 512, 1024}};
    return buckets->count ? buckets : &usual;
}

struct range bucket_of(const struct buckets *buckets, uint64_t latency)
{
    buckets = buckets_or_default(buckets);
    size_t number = bucket_number(buckets, (int64_t)latency);
    return (struct range){bucket_start(buckets, (int64_t)latency),
                          number < buckets->count ? buckets->bounds[number] : UINT64_MAX};
}
