/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rows as vertices, and each column as a net that ties the rows which read it. Splitting the rows
   in two adds one conflict for each net with vertices on both sides. */
#ifndef REORDER_HYPERGRAPH_H
#define REORDER_HYPERGRAPH_H

#include "pattern.h"

/* A vertex weighs as many rows as it stands for, and a net as many columns. */
struct hypergraph {
    struct pattern nets_of, vertices_of;
    int32_t *vertex_weight, *net_weight;
};

static inline int32_t vertex_count(const struct hypergraph *graph)
{
    return graph->vertices_of.cols;
}

static inline int32_t net_count(const struct hypergraph *graph)
{
    return graph->vertices_of.rows;
}

/* Vertex v becomes new_vertex[v], one of `vertices`, or goes if that is NONE. Nets that cannot be
   cut go, and equal nets merge. Of `graph` it needs only `vertices_of`; absent weights are 1. */
struct hypergraph hypergraph_map(const struct hypergraph *graph, const int32_t *new_vertex,
                                 int32_t vertices);
/* Drops half of the lightest nets at random, and doubles the weight of the other half. */
void hypergraph_thin(struct hypergraph *graph);
void hypergraph_free(struct hypergraph *graph);

/* How strongly each net ties two of its vertices, as a score for neighbours_find(). */
int32_t *net_strengths(const struct hypergraph *graph);

/* Groups strongly tied vertices, up to a weight of `heaviest`. Returns the number of groups. */
int32_t cluster_vertices(const struct hypergraph *graph, int32_t heaviest, int32_t *cluster_of);

#endif
