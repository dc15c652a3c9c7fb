/* SPDX-License-Identifier: GPL-3.0-or-later */
/* When several files are read as one trace, their ids are translated to common ones. */
#ifndef EARVIEW_TRACE_RENUMBERING_H
#define EARVIEW_TRACE_RENUMBERING_H

#include "viewer/support/containers.h"

struct id_pair {
    uint32_t own, common;
};

/* In order of `own`. */
typedef LIST(struct id_pair) renumbering;

/* 0 for an id that the file does not define. */
static inline uint64_t renumber(const renumbering *pairs, uint64_t id)
{
    if (id - 1 < pairs->count && pairs->items[id - 1].own == id)
        return pairs->items[id - 1].common;
    size_t low = 0;
    for (size_t high = pairs->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pairs->items[middle].own < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < pairs->count && pairs->items[low].own == id ? pairs->items[low].common : 0;
}

#endif
