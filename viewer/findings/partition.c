/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/partition.h"
#include "viewer/support/order.h"

/* Of a thread's addresses, this share at each end may lie in a neighbour's part. */
#define HALO 0.1

bool is_partitioned(const struct survey *survey, const struct stream *stream)
{
    range_list parts = {0};
    number_list addresses = {0};
    for (size_t index = 0; index < stream->visit_count; index++) {
        const struct visit *visit = stream->visits[index];
        LIST_ADD(addresses, visit->address);
        if (index + 1 < stream->visit_count && stream->visits[index + 1]->thread == visit->thread)
            continue;
        numbers_sort(&addresses);
        LIST_ADD(parts, (struct range){numbers_quantile(&addresses, HALO),
                                       numbers_quantile(&addresses, 1 - HALO)});
        addresses.count = 0;
    }
    LIST_SORT_BY(parts, .width = 1, .find_keys = find_own_key);

    bool is_divided = parts.count > 1 && stream->pattern.reach > 4 * LINE;
    for (size_t index = 1; index < parts.count; index++)
        is_divided &= parts.items[index - 1].last < parts.items[index].first;
    const struct block *block =
        is_divided
            ? catalog_block(&survey->trace->catalog, stream->place.object, parts.items[0].first)
            : NULL;
    is_divided = block && parts.items[parts.count - 1].last - block->address < block->size;
    free(addresses.items);
    free(parts.items);
    return is_divided;
}
