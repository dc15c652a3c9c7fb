/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sets of unsigned numbers: ids, addresses, times. */
#ifndef EARVIEW_QUERY_RANGES_H
#define EARVIEW_QUERY_RANGES_H

#include "viewer/support/containers.h"

struct range {
    uint64_t first, last; /* both inside */
};
#define WHOLE_RANGE ((struct range){0, UINT64_MAX})

typedef LIST(struct range) range_list;

enum coverage { COVERS_NONE, COVERS_SOME, COVERS_ALL };

/* Sorts the ranges, and joins those that touch. */
void ranges_normalize(range_list *ranges);

/* Such as "0-3,6", for the caller to free. */
char *ranges_describe(const range_list *ranges);

/* How much of `span` is in the normalized `ranges`. */
static inline enum coverage ranges_cover(const range_list *ranges, struct range span)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ranges->items[middle].last < span.first)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == ranges->count || ranges->items[low].first > span.last)
        return COVERS_NONE;
    struct range found = ranges->items[low];
    return found.first <= span.first && span.last <= found.last ? COVERS_ALL : COVERS_SOME;
}

/* The narrowest that holds both. */
static inline struct range range_hull(struct range a, struct range b)
{
    return (struct range){MIN(a.first, b.first), MAX(a.last, b.last)};
}

static inline struct range range_intersection(struct range a, struct range b)
{
    return (struct range){MAX(a.first, b.first), MIN(a.last, b.last)};
}

#endif
