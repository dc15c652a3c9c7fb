/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits a hypergraph in two: METIS splits a coarse copy, and each finer copy refines the split. */
#ifndef REORDER_BISECT_H
#define REORDER_BISECT_H

#include "hypergraph.h"

/* For vertices of weight 1: puts exactly `target` on side 0, the same ones every time. */
void bisect(const struct hypergraph *graph, int32_t target, bool *side);

#endif
