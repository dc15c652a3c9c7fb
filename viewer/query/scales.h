/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How addresses, times and latencies are divided into groups. */
#ifndef EARVIEW_QUERY_SCALES_H
#define EARVIEW_QUERY_SCALES_H

#include "viewer/query/ranges.h"

/* Equal ranges, one of which starts at `origin`. */
struct bins {
    uint64_t origin, size;
};

/* The addresses or times that share a bin with `value`. */
struct range bin_of(struct bins bins, uint64_t value);

/* With the lowest origin that gives the same bins, as bin_start() needs. */
struct bins bins_normalized(struct bins bins);

static inline uint64_t bin_start(struct bins bins, uint64_t value)
{
    if (value < bins.origin)
        return 0;
    uint64_t offset = value - bins.origin;
    bool power_of_two = bins.size <= 1 || (bins.size & (bins.size - 1)) == 0;
    return value - (power_of_two ? offset & (bins.size - 1) : offset % bins.size);
}

#define MAX_BUCKET_BOUNDS 63

/* Each bucket of latencies ends at a bound, and one more takes the rest. The first starts at 0 and
   has the negative readings too. With no bounds, the usual eight buckets are meant. */
struct buckets {
    size_t count;
    uint32_t bounds[MAX_BUCKET_BOUNDS]; /* ascending */
};

const struct buckets *buckets_or_default(const struct buckets *buckets);

/* From 0 to the number of bounds. */
static inline size_t bucket_number(const struct buckets *buckets, int64_t latency)
{
    int32_t clamped = (int32_t)MAX(MIN(latency, INT32_MAX), 0);
    uint32_t number = 0;
    for (size_t index = 0; index < buckets->count; index++)
        number += (uint32_t)clamped > buckets->bounds[index];
    return number;
}

static inline uint64_t bucket_start(const struct buckets *buckets, int64_t latency)
{
    size_t number = bucket_number(buckets, latency);
    return number ? (uint64_t)buckets->bounds[number - 1] + 1 : 0;
}

/* The last bucket ends at UINT64_MAX. */
struct range bucket_of(const struct buckets *buckets, uint64_t latency);

#endif
