/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the bins of an address histogram. A process's data lies in a few extents with terabytes
   between them, so only the bins that touch an extent are counted. */
#ifndef EARVIEW_QUERY_BINS_H
#define EARVIEW_QUERY_BINS_H

#include "viewer/query/query.h"

/* Normalized ranges that hold all selected samples, and with `whole_blocks` the rest of the
   arrays that they lie in. The caller frees the items. */
range_list find_extents(struct trace *trace, const struct selection *selection, bool whole_blocks);

/* The narrowest bins, starting with the first extent, of which at most `count` are touched. */
struct bins bins_dividing(const range_list *extents, uint64_t count);

/* The same among sizes that are powers of two. */
struct bins bins_rounded(const range_list *extents, uint64_t origin, uint64_t count);

/* Chooses the bins of address and time that have no size yet: `bin_count` of them, unless that is
   0. Keeps the addresses of several ranks apart. */
void query_complete(struct query *query, uint64_t bin_count, struct trace *trace,
                    const struct selection *selection);

#endif
