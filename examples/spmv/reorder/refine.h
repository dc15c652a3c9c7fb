/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Improves a split of a hypergraph by moving one vertex at a time (Fiduccia and Mattheyses). */
#ifndef REORDER_REFINE_H
#define REORDER_REFINE_H

#include "hypergraph.h"

/* Brings the weight of side 0 to `target`, give or take less than the heaviest vertex, and returns
   the weight of the cut nets. A split that is balanced already never gets worse. */
int64_t refine_split(const struct hypergraph *graph, int32_t target, bool *side);

int64_t cut_weight(const struct hypergraph *graph, const bool *side);

#endif
