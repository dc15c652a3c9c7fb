/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rows are halved again and again. Each half keeps its own part of every net, so the cuts of
   the first k rounds add up to the conflicts of 2^k threads. */
#include "partition.h"

#include <math.h>
#include <string.h>

#include "arrange.h"
#include "bisect.h"
#include "measure.h"
#include "refine.h"
#include "viewer/support/progress.h"

/* Some of the rows, to be shared among the threads from `first` up to `end`. */
struct share {
    struct hypergraph graph;
    int32_t *row_of; /* each vertex */
    int32_t first, end;
    int kept_rounds; /* for so many more rounds, split where the input does */
};

struct plan {
    int32_t rows, threads;
    int32_t *thread_of;         /* each row */
    _Atomic int64_t rows_split; /* in all rounds */
};

/* Puts on side 0 the `target` rows that come first in the input. */
static void split_as_input(const struct share *share, int32_t rows, int32_t target, bool *side)
{
    int32_t vertices = vertex_count(&share->graph);
    int32_t low = 0, high = rows;
    while (low < high) {
        int32_t middle = low + (high - low) / 2, below = 0;
        for (int32_t v = 0; v < vertices; v++)
            below += share->row_of[v] < middle;
        if (below < target)
            low = middle + 1;
        else
            high = middle;
    }
    for (int32_t v = 0; v < vertices; v++)
        side[v] = share->row_of[v] >= low;
}

static bool *choose_split(const struct share *share, int32_t rows, int32_t target)
{
    const struct hypergraph *graph = &share->graph;
    size_t vertices = (size_t)vertex_count(graph);
    bool *side = XCNEWVEC(bool, vertices);
    split_as_input(share, rows, target, side);
    int64_t input_cut = cut_weight(graph, side);
    if (share->kept_rounds > 0 || input_cut == 0)
        return side;
    bool *found = XCNEWVEC(bool, vertices);
    bisect(graph, target, found);
    int64_t cut = cut_weight(graph, found);
    /* An input that comes close may do better still once it is refined. */
    if (input_cut > cut + cut / 2 || cut < refine_split(graph, target, side))
        memcpy(side, found, vertices);
    free(found);
    return side;
}

static struct share take_side(const struct share *share, const bool *side, bool which,
                              int32_t middle)
{
    int32_t vertices = vertex_count(&share->graph), count = 0;
    struct share half = {.row_of = new_indices(vertices, 0),
                         .first = which ? middle : share->first,
                         .end = which ? share->end : middle,
                         .kept_rounds = share->kept_rounds - 1};
    int32_t *new_vertex = new_indices(vertices, NONE);
    for (int32_t v = 0; v < vertices; v++)
        if (side[v] == which) {
            half.row_of[count] = share->row_of[v];
            new_vertex[v] = count++;
        }
    half.graph = hypergraph_map(&share->graph, new_vertex, count);
    free(new_vertex);
    return half;
}

/* Gives each row the first thread of its half, which later rounds correct. */
static void divide(struct plan *plan, const struct share *share)
{
    int32_t middle = (share->first + share->end) / 2;
    int32_t target = first_row(middle, plan->threads, plan->rows) -
                     first_row(share->first, plan->threads, plan->rows);
    bool *side = choose_split(share, plan->rows, target);
    for (int32_t v = 0; v < vertex_count(&share->graph); v++)
        plan->thread_of[share->row_of[v]] = side[v] ? middle : share->first;
    plan->rows_split += vertex_count(&share->graph);
    progress_tell("ordering", (double)plan->rows_split / (plan->rows * ceil(log2(plan->threads))));
    for (int which = 0; which < 2; which++) {
        if ((which ? share->end - middle : middle - share->first) == 1)
            continue;
#pragma omp task
        {
            struct share half = take_side(share, side, which, middle);
            divide(plan, &half);
            hypergraph_free(&half.graph);
            free(half.row_of);
        }
    }
#pragma omp taskwait
    free(side);
}

static bool is_no_worse(const struct conflict_table *table, const struct conflict_table *input)
{
    int64_t extra_lines = 0;
    for (int i = 0; i < table->counts; i++) {
        if (table->at[i].elements > input->at[i].elements)
            return false;
        extra_lines += table->at[i].lines - input->at[i].lines;
    }
    return extra_lines <= 0;
}

struct ordering order_by_partition(const struct pattern *by_row, const struct pattern *by_column,
                                   int32_t threads, enum column_rule columns)
{
    int32_t rows = by_row->rows;
    struct ordering result = {identity_order(rows), identity_order(by_row->cols)};
    struct conflict_table input = count_conflicts(by_column, &result, threads);
    struct plan plan = {.rows = rows, .threads = threads, .thread_of = new_indices(rows, 0)};

    /* Numbering the vertices as a search meets them keeps all later work local in memory. */
    struct share all = {.row_of = breadth_first_order(by_row, by_column), .end = threads};
    int32_t *vertex_of = invert_order(all.row_of, rows);
    all.graph = hypergraph_map(&(struct hypergraph){.vertices_of = *by_column}, vertex_of, rows);
    free(vertex_of);

    /* A better early split can leave worse later ones. Then keep more of the input's. */
    for (bool done = false; !done && all.kept_rounds <= input.counts; all.kept_rounds++) {
        plan.rows_split = 0;
#pragma omp parallel if (threads > 2)
#pragma omp single
        if (threads > 1)
            divide(&plan, &all);
        struct ordering trial = arrange(by_row, plan.thread_of, threads, all.row_of, columns);
        struct conflict_table table = count_conflicts(by_column, &trial, threads);
        done = is_no_worse(&table, &input);
        ordering_free(done ? &result : &trial);
        if (done)
            result = trial;
    }
    hypergraph_free(&all.graph);
    free(all.row_of);
    free(plan.thread_of);
    return result;
}
