/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts many items by numbers that are worked out once: several times as fast as qsort. */
#ifndef EARVIEW_SUPPORT_ORDER_H
#define EARVIEW_SUPPORT_ORDER_H

#include <string.h>

#include "viewer/support/containers.h"

struct sorting {
    size_t count, width;
    /* Fills in an item's `width` keys. The first that differs puts the lower one first. */
    void (*find_keys)(const void *item, uint64_t *keys, const void *context);
    /* Optional, for items whose keys are all equal. The last ties keep their order. */
    int (*compare)(const void *a, const void *b, const void *context);
    const void *context;
};

void sort_by_keys(void *items, size_t item_size, struct sorting sorting);

#define LIST_SORT_BY(list, ...)                                                                    \
    sort_by_keys((list).items, sizeof *(list).items,                                               \
                 (struct sorting){.count = (list).count, __VA_ARGS__})

/* A find_keys of width 1, for items that start with their key. */
void find_own_key(const void *item, uint64_t *keys, const void *context);

/* Rises with the number, which must not be NAN, and is never 0. */
static inline uint64_t real_key(double number)
{
    uint64_t bits;
    number += 0.0; /* for -0 */
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

#endif
