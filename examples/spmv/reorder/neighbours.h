/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the rows that share columns with a row, through the transpose: no table of all pairs. */
#ifndef REORDER_NEIGHBOURS_H
#define REORDER_NEIGHBOURS_H

#include "pattern.h"

struct neighbours {
    const struct pattern *by_row, *by_column;
    int32_t reach;
    /* The last search: `count` rows, and score[row] for each. */
    int32_t count, *rows, *score;
};

/* In a column, only rows at most `reach` entries apart count as neighbours. That bounds the work
   on dense columns, and keeps the relation symmetric. */
struct neighbours neighbours_new(const struct pattern *by_row, const struct pattern *by_column,
                                 int32_t reach);
void neighbours_free(struct neighbours *neighbours);

/* Each shared column scores column_score[column], which must be positive, or 1 given NULL. */
void neighbours_find(struct neighbours *neighbours, int32_t row, const int32_t *column_score);

#endif
