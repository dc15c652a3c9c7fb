/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hypergraph.h"

#include <string.h>

#include "neighbours.h"

enum { FULL_STRENGTH = 1024, CLUSTER_REACH = 8 };

static uint64_t hash_net(const struct pattern *vertices_of, int32_t net)
{
    uint64_t hash = 0;
    FOR_EACH_IN_ROW (vertex, vertices_of, net)
        hash += scramble(*vertex);
    return hash;
}

/* Keeps one of each net that has two vertices or more, in order of their first vertices, so that
   nets lie near those of their neighbours. */
static void keep_distinct_nets(struct hypergraph *result, const struct pattern *all,
                               const int32_t *weight)
{
    int32_t *first_vertex = new_indices(all->rows, 0);
    for (int32_t net = 0; net < all->rows; net++)
        first_vertex[net] = row_length(all, net) > 1 ? all->index[all->start[net]] : all->cols;
    int32_t *order = sort_order(identity_order(all->rows), all->rows, first_vertex, all->cols + 1);

    struct pattern *kept = &result->vertices_of;
    *kept = (struct pattern){0, all->cols, new_indices(all->rows + 1, 0),
                             new_indices(entry_count(all), 0)};
    result->net_weight = new_indices(all->rows, 0);
    /* Equal nets are close in this order, so a small table of recent ones finds nearly all. */
    enum { RECENT = 4096 };
    int32_t *recent = new_indices(RECENT, NONE);
    for (int32_t i = 0; i < all->rows && row_length(all, order[i]) > 1; i++) {
        prefetch_rows(all, order + i, all->rows - i, NULL);
        int32_t net = order[i], length = row_length(all, net);
        const int32_t *vertices = all->index + all->start[net];
        size_t size = (size_t)length * sizeof *vertices;
        int32_t *twin = &recent[hash_net(all, net) % RECENT];
        if (*twin == NONE || row_length(kept, *twin) != length ||
            memcmp(kept->index + kept->start[*twin], vertices, size) != 0) {
            *twin = kept->rows++;
            memcpy(kept->index + kept->start[*twin], vertices, size);
            kept->start[kept->rows] = kept->start[*twin] + length;
        }
        result->net_weight[*twin] += weight ? weight[net] : 1;
    }
    free(recent);
    free(order);
    free(first_vertex);
}

struct hypergraph hypergraph_map(const struct hypergraph *graph, const int32_t *new_vertex,
                                 int32_t vertices)
{
    struct hypergraph result = {.vertex_weight = new_indices(vertices, 0)};
    for (int32_t v = 0; v < vertex_count(graph); v++)
        if (new_vertex[v] != NONE)
            result.vertex_weight[new_vertex[v]] +=
                graph->vertex_weight ? graph->vertex_weight[v] : 1;
    struct pattern all = pattern_rename(&graph->vertices_of, new_vertex, vertices);
    keep_distinct_nets(&result, &all, graph->net_weight);
    pattern_free(&all);
    result.nets_of = pattern_transpose(&result.vertices_of);
    return result;
}

void hypergraph_thin(struct hypergraph *graph)
{
    struct pattern *nets = &graph->vertices_of;
    int32_t *weight = graph->net_weight, lightest = INT32_MAX, kept = 0, entries = 0;
    for (int32_t net = 0; net < nets->rows; net++)
        lightest = MIN(lightest, weight[net]);
    for (int32_t net = 0; net < nets->rows; net++) {
        if (weight[net] == lightest && scramble(net) % 2)
            continue;
        int32_t length = row_length(nets, net);
        memmove(nets->index + entries, nets->index + nets->start[net],
                (size_t)length * sizeof *nets->index);
        weight[kept] = weight[net] == lightest ? 2 * lightest : weight[net];
        nets->start[kept++] = entries;
        entries += length;
    }
    nets->start[nets->rows = kept] = entries;
    pattern_free(&graph->nets_of);
    graph->nets_of = pattern_transpose(nets);
}

void hypergraph_free(struct hypergraph *graph)
{
    pattern_free(&graph->nets_of);
    pattern_free(&graph->vertices_of);
    free(graph->vertex_weight);
    free(graph->net_weight);
}

int32_t *net_strengths(const struct hypergraph *graph)
{
    /* Scaled down where the sum over all ties would not fit METIS's 32 bits. */
    double total = 1;
    for (int32_t net = 0; net < net_count(graph); net++)
        total += 2.0 * graph->net_weight[net];
    double scale = MIN(FULL_STRENGTH, INT32_MAX / 4.0 / total);
    int32_t *strength = new_indices(net_count(graph), 0);
    for (int32_t net = 0; net < net_count(graph); net++)
        strength[net] = MAX(1, (int32_t)(scale * graph->net_weight[net] /
                                         (row_length(&graph->vertices_of, net) - 1)));
    return strength;
}

/* The neighbour with the strongest tie for the weight of its cluster, or NONE. */
static int32_t best_partner(const struct neighbours *near, const struct hypergraph *graph,
                            const int32_t *cluster_of, const int32_t *cluster_weight, int32_t room)
{
    int32_t best = NONE;
    int64_t best_score = 0, best_weight = 1;
    for (int32_t i = 0; i < near->count; i++) {
        int32_t other = near->rows[i];
        int32_t weight = cluster_of[other] == NONE ? graph->vertex_weight[other]
                                                   : cluster_weight[cluster_of[other]];
        if (weight <= room && near->score[other] * best_weight > best_score * weight) {
            best = other;
            best_score = near->score[other];
            best_weight = weight;
        }
    }
    return best;
}

int32_t cluster_vertices(const struct hypergraph *graph, int32_t heaviest, int32_t *cluster_of)
{
    int32_t vertices = vertex_count(graph), clusters = 0;
    int32_t *strength = net_strengths(graph);
    int32_t *cluster_weight = new_indices(vertices, 0);
    struct neighbours near = neighbours_new(&graph->nets_of, &graph->vertices_of, CLUSTER_REACH);
    int32_t loners = NONE; /* the cluster that takes light or isolated vertices with no partner */
    for (int32_t v = 0; v < vertices; v++) {
        if (cluster_of[v] != NONE)
            continue;
        int32_t room = heaviest - graph->vertex_weight[v];
        neighbours_find(&near, v, strength);
        int32_t partner = best_partner(&near, graph, cluster_of, cluster_weight, room);
        if (partner != NONE && cluster_of[partner] == NONE) {
            cluster_weight[clusters] = graph->vertex_weight[partner];
            cluster_of[partner] = clusters++;
        }
        bool is_loner =
            partner == NONE && (near.count == 0 || graph->vertex_weight[v] < heaviest / 16);
        if (is_loner && (loners == NONE || cluster_weight[loners] > room))
            loners = clusters++;
        cluster_of[v] = partner != NONE ? cluster_of[partner] : is_loner ? loners : clusters++;
        cluster_weight[cluster_of[v]] += graph->vertex_weight[v];
    }
    neighbours_free(&near);
    free(cluster_weight);
    free(strength);
    return clusters;
}
