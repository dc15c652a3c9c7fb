/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bisect.h"

#include <err.h>
#include <metis.h>
#include <string.h>

#include "neighbours.h"
#include "refine.h"

enum { COARSE_ENOUGH = 400, FEWEST_CLUSTERS = 200, WORTH_THINNING = 200000 };
enum { TRIES = 4, IMBALANCE_PER_MILLE = 20, REACH = 32 };

/* METIS takes a graph, so nets become edges between their vertices. */
struct metis_graph {
    LIST(idx_t) start, neighbour, strength, weight;
};

static struct metis_graph expand_nets(const struct hypergraph *graph)
{
    struct metis_graph result = {0};
    int32_t *strength = net_strengths(graph);
    struct neighbours near = neighbours_new(&graph->nets_of, &graph->vertices_of, REACH);
    LIST_ADD(result.start, 0);
    for (int32_t v = 0; v < vertex_count(graph); v++) {
        neighbours_find(&near, v, strength);
        for (int32_t i = 0; i < near.count; i++) {
            LIST_ADD(result.neighbour, near.rows[i]);
            LIST_ADD(result.strength, near.score[near.rows[i]]);
        }
        LIST_ADD(result.start, (idx_t)result.neighbour.count);
        LIST_ADD(result.weight, graph->vertex_weight[v]);
    }
    neighbours_free(&near);
    free(strength);
    return result;
}

static void run_metis(const struct metis_graph *graph, double share, int seed, bool *side)
{
    idx_t vertices = (idx_t)graph->weight.count, constraints = 1, parts = 2, cut;
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = seed;
    options[METIS_OPTION_UFACTOR] = IMBALANCE_PER_MILLE;
    real_t shares[] = {(real_t)share, (real_t)(1 - share)};
    idx_t *part = XCNEWVEC(idx_t, graph->weight.count);
    int status;
    /* METIS has one random generator for the whole process. */
#pragma omp critical(metis)
    status = METIS_PartGraphRecursive(
        &vertices, &constraints, graph->start.items, graph->neighbour.items, graph->weight.items,
        NULL, graph->strength.items, &parts, shares, NULL, options, &cut, part);
    if (status != METIS_OK)
        errx(2, "METIS failed with status %d", status);
    for (idx_t v = 0; v < vertices; v++)
        side[v] = part[v];
    free(part);
}

/* METIS counts edges and not nets, so the best of several tries is picked after refining each. */
static void split_coarsest(const struct hypergraph *graph, int32_t target, int32_t total,
                           bool *side)
{
    size_t vertices = (size_t)vertex_count(graph);
    struct metis_graph edges = expand_nets(graph);
    bool *trial = XCNEWVEC(bool, vertices);
    int64_t best = INT64_MAX;
    for (int seed = 1; seed <= TRIES && best > 0; seed++) {
        if (edges.neighbour.count > 0)
            run_metis(&edges, (double)target / total, seed, trial);
        int64_t cut = refine_split(graph, target, trial);
        if (cut < best) {
            best = cut;
            memcpy(side, trial, vertices);
        }
    }
    free(trial);
    free(edges.start.items);
    free(edges.neighbour.items);
    free(edges.strength.items);
    free(edges.weight.items);
}

static bool hardly_fewer(int32_t count, int32_t before)
{
    return count >= before - before / 8;
}

static void split_level(const struct hypergraph *graph, int32_t target, int32_t total, bool *side)
{
    int32_t vertices = vertex_count(graph), clusters = vertices;
    int32_t *cluster_of = new_indices(vertices, NONE);
    if (vertices > COARSE_ENOUGH)
        clusters = cluster_vertices(graph, total / FEWEST_CLUSTERS, cluster_of);
    if (hardly_fewer(clusters, vertices)) {
        free(cluster_of);
        split_coarsest(graph, target, total, side);
        return;
    }
    struct hypergraph coarse = hypergraph_map(graph, cluster_of, clusters);
    /* Where rows have little in common, every level would cost as much as the first. */
    int32_t entries = entry_count(&coarse.nets_of);
    if (entries > WORTH_THINNING && hardly_fewer(entries, entry_count(&graph->nets_of)))
        hypergraph_thin(&coarse);
    bool *cluster_side = XCNEWVEC(bool, (size_t)clusters);
    split_level(&coarse, target, total, cluster_side);
    hypergraph_free(&coarse);
    for (int32_t v = 0; v < vertices; v++)
        side[v] = cluster_side[cluster_of[v]];
    free(cluster_side);
    free(cluster_of);
    refine_split(graph, target, side);
}

void bisect(const struct hypergraph *graph, int32_t target, bool *side)
{
    split_level(graph, target, vertex_count(graph), side);
}
