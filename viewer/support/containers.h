/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Growable arrays. A zeroed list is empty; free(list.items) releases it. */
#ifndef EARVIEW_SUPPORT_CONTAINERS_H
#define EARVIEW_SUPPORT_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>

#include "viewer/support/allocation.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define LIST_ADD(list, ...)                                                                        \
    ((list).items = list_grow((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count++] = (__VA_ARGS__))

#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline void *list_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 8;
    return xrealloc(items, *capacity * item_size);
}

#endif
