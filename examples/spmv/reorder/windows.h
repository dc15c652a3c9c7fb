/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Windows of locality: runs of consecutive rows, put in the order of a travelling salesman's tour
   so that the total distance is small. */
#ifndef REORDER_WINDOWS_H
#define REORDER_WINDOWS_H

#include "pattern.h"

struct window_settings {
    /* A variable window takes in the next row while the distance to it is below `threshold`. */
    bool variable;
    double threshold; /* if negative, the total distance over the number of rows */
    int32_t size;     /* of a fixed window; the limit for a variable one */
    bool local_search;
};

/* Rows, and likewise columns, keep their order unless their total distance falls.
   `row_windows` receives the number of windows that the rows formed. */
struct ordering order_by_windows(const struct pattern *by_row, const struct pattern *by_column,
                                 const struct window_settings *settings, enum column_rule columns,
                                 int32_t *row_windows);

#endif
