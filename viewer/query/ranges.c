/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/ranges.h"

#include <inttypes.h>
#include <stdio.h>
#include "viewer/support/order.h"

void ranges_normalize(range_list *ranges)
{
    LIST_SORT_BY(*ranges, .width = 1, .find_keys = find_own_key);
    size_t kept = 0;
    for (size_t index = 0; index < ranges->count; index++) {
        struct range next = ranges->items[index];
        struct range *last = kept ? &ranges->items[kept - 1] : NULL;
        if (last && (next.first <= last->last || next.first - 1 == last->last))
            last->last = MAX(last->last, next.last);
        else
            ranges->items[kept++] = next;
    }
    ranges->count = kept;
}

char *ranges_describe(const range_list *ranges)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t index = 0; index < ranges->count; index++) {
        struct range range = ranges->items[index];
        fprintf(out, "%s%" PRIu64, index ? "," : "", range.first);
        if (range.last > range.first)
            fprintf(out, "-%" PRIu64, range.last);
    }
    fclose(out);
    return text;
}
