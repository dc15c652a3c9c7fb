/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A short open path through the rows of a pattern, which are the travelling salesman's cities. */
#ifndef REORDER_TOUR_H
#define REORDER_TOUR_H

#include "pattern.h"

enum { CANDIDATES = 6 };

struct candidate {
    int32_t city, distance;
};

struct tour {
    const struct pattern *cities;
    int32_t *order;
    /* Each city's nearest, in order. A short list ends with the city NONE. */
    struct candidate (*candidates)[CANDIDATES];
};

/* Starts at city 0, and moves to the nearest unvisited city that shares a column. A tie or a dead
   end takes the lowest. The caller frees `order` and `candidates`. */
struct tour nearest_neighbour_tour(const struct pattern *by_row, const struct pattern *by_column);

/* Local search with Or-opt and 2-opt moves to each city's candidates. */
void improve_tour(struct tour *tour);

#endif
