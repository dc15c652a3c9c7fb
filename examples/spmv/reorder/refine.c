/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "refine.h"

/* A pass that saves less than one part in WORTHWHILE of the cut is the last. */
enum { MOST_PASSES = 4, WORTHWHILE = 200 };
enum { LEAST_PATIENCE = 50, MOST_PATIENCE = 2000 };

/* A key is the gain and then the time of the last change: among equals the latest goes first, so
   that a run of moves stays in one place. */
struct heap_item {
    int64_t key;
    int32_t vertex;
};

struct heap {
    struct heap_item *items;
    int32_t count;
};

struct refiner {
    const struct hypergraph *graph;
    bool *side;
    int32_t (*on_side)[2]; /* of each net, its vertices on each side */
    int32_t *gain;         /* by how much moving a vertex would lower the cut */
    struct heap heaps[2];  /* each side's vertices that have not moved in this pass */
    int32_t *heap_place;   /* NONE once moved */
    int32_t *moved;
    uint32_t clock;
    int64_t cut;
    int32_t excess;    /* of side 0 over its target */
    int32_t tolerance; /* the excess that a result may have */
    int32_t leeway;    /* and that a pass may stray to */
};

/* Puts an item where it belongs, starting from the hole at `at`. */
static void settle(struct refiner *r, struct heap *heap, int32_t at, struct heap_item item)
{
    struct heap_item *items = heap->items;
    for (int32_t next;; at = next) {
        next = (at - 1) / 2;
        if (at == 0 || items[next].key >= item.key) {
            next = 2 * at + 1;
            next += next + 1 < heap->count && items[next + 1].key > items[next].key;
            if (next >= heap->count || items[next].key <= item.key)
                break;
        }
        items[at] = items[next];
        r->heap_place[items[at].vertex] = at;
    }
    items[at] = item;
    r->heap_place[item.vertex] = at;
}

static struct heap_item fresh_item(struct refiner *r, int32_t vertex)
{
    return (struct heap_item){r->gain[vertex] * (1L << 32) + r->clock++, vertex};
}

static void push(struct refiner *r, int32_t vertex)
{
    struct heap *heap = &r->heaps[r->side[vertex]];
    settle(r, heap, heap->count++, fresh_item(r, vertex));
}

static int32_t pop(struct refiner *r, struct heap *heap)
{
    int32_t vertex = heap->items[0].vertex;
    heap->count--;
    settle(r, heap, 0, heap->items[heap->count]);
    r->heap_place[vertex] = NONE;
    return vertex;
}

static void add_gain(struct refiner *r, int32_t vertex, int32_t amount)
{
    r->gain[vertex] += amount;
    if (r->heap_place[vertex] != NONE)
        settle(r, &r->heaps[r->side[vertex]], r->heap_place[vertex], fresh_item(r, vertex));
}

/* A net gives its weight to a vertex that is alone on its side, and takes it from all when it is
   not cut. So gains change only while a side has at most one other vertex. */
static void move(struct refiner *r, int32_t vertex)
{
    const struct hypergraph *graph = r->graph;
    bool from = r->side[vertex], to = !from;
    prefetch_columns(&graph->nets_of, &graph->vertices_of, vertex);
    FOR_EACH_IN_ROW (net, &graph->nets_of, vertex) {
        int32_t left = --r->on_side[*net][from], met = r->on_side[*net][to]++;
        if (left > 1 && met > 1)
            continue;
        int32_t change[2];
        change[from] = graph->net_weight[*net] * ((met == 0) + (left == 1));
        change[to] = -graph->net_weight[*net] * ((met == 1) + (left == 0));
        FOR_EACH_IN_ROW (other, &graph->vertices_of, *net)
            if (*other != vertex && change[r->side[*other]])
                add_gain(r, *other, change[r->side[*other]]);
    }
    r->cut -= r->gain[vertex];
    r->gain[vertex] = -r->gain[vertex];
    r->excess += from ? graph->vertex_weight[vertex] : -graph->vertex_weight[vertex];
    r->side[vertex] = to;
}

static struct heap *choose_heap(struct refiner *r, bool seen_balance)
{
    struct heap *heavy = &r->heaps[r->excess < 0], *light = &r->heaps[r->excess >= 0];
    if (heavy->count == 0)
        return NULL;
    bool may_stray = seen_balance && light->count > 0 && abs(r->excess) < r->leeway;
    return may_stray && light->items[0].key > heavy->items[0].key ? light : heavy;
}

static int32_t imbalance(const struct refiner *r)
{
    return MAX(0, abs(r->excess) - r->tolerance);
}

/* Makes the best moves, even bad ones, until `patience` of them bring nothing, then goes back to
   the best split that it saw. Returns whether another pass is worth its time. */
static bool run_pass(struct refiner *r, int32_t patience)
{
    int64_t first_cut = r->cut, best_cut = r->cut;
    int32_t first_imbalance = imbalance(r), best_imbalance = first_imbalance;
    int32_t moves = 0, kept = 0;
    for (struct heap *heap;
         moves - kept < patience && (heap = choose_heap(r, best_imbalance == 0));) {
        r->moved[moves] = pop(r, heap);
        move(r, r->moved[moves++]);
        if (imbalance(r) < best_imbalance ||
            (imbalance(r) == best_imbalance && r->cut < best_cut)) {
            best_imbalance = imbalance(r);
            best_cut = r->cut;
            kept = moves;
        }
    }
    for (int32_t i = moves - 1; i >= kept; i--)
        move(r, r->moved[i]);
    for (int32_t i = 0; i < moves; i++)
        push(r, r->moved[i]);
    return best_imbalance < first_imbalance || first_cut - best_cut > first_cut / WORTHWHILE;
}

static void find_gains(struct refiner *r)
{
    const struct hypergraph *graph = r->graph;
    for (int32_t net = 0; net < net_count(graph); net++) {
        int32_t *on_side = r->on_side[net], weight = graph->net_weight[net];
        FOR_EACH_IN_ROW (vertex, &graph->vertices_of, net)
            on_side[1] += r->side[*vertex];
        on_side[0] = row_length(&graph->vertices_of, net) - on_side[1];
        r->cut += on_side[0] && on_side[1] ? weight : 0;
        int32_t gain[2] = {weight * ((on_side[0] == 1) - (on_side[1] == 0)),
                           weight * ((on_side[1] == 1) - (on_side[0] == 0))};
        FOR_EACH_IN_ROW (vertex, &graph->vertices_of, net)
            r->gain[*vertex] += gain[r->side[*vertex]];
    }
}

int64_t refine_split(const struct hypergraph *graph, int32_t target, bool *side)
{
    int32_t vertices = vertex_count(graph);
    struct refiner r = {.graph = graph,
                        .on_side = new_zeros(net_count(graph), sizeof *r.on_side),
                        .gain = new_indices(vertices, 0),
                        .heaps = {{new_zeros(vertices, sizeof(struct heap_item)), 0},
                                  {new_zeros(vertices, sizeof(struct heap_item)), 0}},
                        .heap_place = new_indices(vertices, 0),
                        .moved = new_indices(vertices, 0),
                        .excess = -target};
    r.side = side;
    find_gains(&r);
    for (int32_t v = 0; v < vertices; v++) {
        r.tolerance = MAX(r.tolerance, graph->vertex_weight[v] - 1);
        r.excess += side[v] ? 0 : graph->vertex_weight[v];
        push(&r, v);
    }
    r.leeway = 2 * (r.tolerance + 1);
    int32_t patience = LEAST_PATIENCE + (int32_t)MIN(r.cut, MIN(vertices / 16, MOST_PATIENCE));
    for (int pass = 0; pass < MOST_PASSES && run_pass(&r, patience);)
        pass++;
    free(r.on_side);
    free(r.gain);
    free(r.heaps[0].items);
    free(r.heaps[1].items);
    free(r.heap_place);
    free(r.moved);
    return r.cut;
}

int64_t cut_weight(const struct hypergraph *graph, const bool *side)
{
    int64_t cut = 0;
    for (int32_t net = 0; net < net_count(graph); net++) {
        int32_t on_one = 0;
        FOR_EACH_IN_ROW (vertex, &graph->vertices_of, net)
            on_one += side[*vertex];
        if (on_one > 0 && on_one < row_length(&graph->vertices_of, net))
            cut += graph->net_weight[net];
    }
    return cut;
}
