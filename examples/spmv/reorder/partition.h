/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each thread rows that share few columns with those of the others. */
#ifndef REORDER_PARTITION_H
#define REORDER_PARTITION_H

#include "pattern.h"

/* Conflicts are never above the input's at `threads`, nor at any power of two that divides it.
   Neither is the sum of the line conflicts at those counts. */
struct ordering order_by_partition(const struct pattern *by_row, const struct pattern *by_column,
                                   int32_t threads, enum column_rule columns);

#endif
