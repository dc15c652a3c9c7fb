/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Orders the rows within each thread, and the columns. Conflicts on elements are settled by then:
   this is for shared cache lines and for misses. */
#ifndef REORDER_ARRANGE_H
#define REORDER_ARRANGE_H

#include "pattern.h"

/* The rows, in the order in which a search through shared columns meets them. */
int32_t *breadth_first_order(const struct pattern *by_row, const struct pattern *by_column);

/* A thread's rows follow the input, or `local_order` where that clearly misses less. Columns that
   the same threads read lie together, and so fill few lines. */
struct ordering arrange(const struct pattern *by_row, const int32_t *thread_of, int32_t threads,
                        const int32_t *local_order, enum column_rule columns);

#endif
