/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The cache lines that one thread writes and another uses. */
#ifndef EARVIEW_CHART_SHARED_LINES_H
#define EARVIEW_CHART_SHARED_LINES_H

#include "viewer/chart/address_map.h"

struct shared_line {
    struct place place;
    struct range used; /* from the lowest byte that was seen in use to the highest */
    range_list threads;
    double accesses, stores;
    /* Only where they are counted: */
    uint64_t epochs;
    bool overlapping;
};

struct shared_lines {
    LIST(struct shared_line) list; /* the busiest first */
    /* By the exact engine, in each line's worst epoch. Otherwise they are the busiest lines in the
       samples of one process, whenever those were taken. */
    bool counted;
};

struct shared_lines find_shared_lines(struct trace *trace, const struct selection *selection,
                                      uint64_t line_size);
void shared_lines_free(struct shared_lines *lines);

#endif
