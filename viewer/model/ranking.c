/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/ranking.h"

#include <fnmatch.h>
#include <math.h>

#define LEAST_PERCENTAGE 1

size_t ranking_next(const struct ranking *ranking, size_t model, bool is_taken[MOST_COUNTERS])
{
    const double *shares = ranking->shares[model];
    size_t best = NO_COUNTER;
    for (size_t counter = 0; counter < ranking->counters.count; counter++)
        if (!is_taken[counter] && shares[counter] > (best == NO_COUNTER ? 0 : shares[best]))
            best = counter;
    if (best != NO_COUNTER)
        is_taken[best] = true;
    return best;
}

static void append(struct ranking *ranking, size_t counter, double prune_at)
{
    size_t rival = NO_COUNTER;
    for (size_t index = 0; index < ranking->merged_count; index++) {
        size_t above = ranking->merged[index];
        if (above == counter)
            return;
        if (rival == NO_COUNTER && ranking->pruned_by[above] == NO_COUNTER &&
            fabs(ranking->correlations[above][counter]) >= prune_at)
            rival = above;
    }
    ranking->merged[ranking->merged_count++] = counter;
    ranking->pruned_by[counter] = rival;
}

/* First the leader of each model, then model by model the others above 1%. */
void ranking_find(struct ranking *ranking, double prune_at)
{
    bool is_taken[MOST_TARGETS][MOST_COUNTERS] = {0};
    for (size_t model = 0; model < ranking->models.count; model++) {
        double sum = 0, *shares = ranking->shares[model];
        for (size_t counter = 0; counter < ranking->counters.count; counter++)
            sum += shares[counter];
        for (size_t counter = 0; sum > 0 && counter < ranking->counters.count; counter++)
            shares[counter] *= 100 / sum;
        size_t leader = ranking_next(ranking, model, is_taken[model]);
        if (leader != NO_COUNTER) {
            ranking->leads[leader] = true;
            append(ranking, leader, prune_at);
        }
    }
    for (size_t model = 0; model < ranking->models.count; model++)
        for (size_t counter;
             (counter = ranking_next(ranking, model, is_taken[model])) != NO_COUNTER &&
             ranking->shares[model][counter] > LEAST_PERCENTAGE;)
            append(ranking, counter, prune_at);
}

/* By the names of PAPI, perf, Intel, Arm and our own reports. The first match counts. */
static const struct {
    const char *pattern, *advice;
} recommendations[] = {
    {"*@(tlb_im|itlb|l1i_tlb)*", "put the code on 2 MiB pages, and keep hot functions together"},
    {"*@(tlb|walk)*", "use 2 MiB pages, and visit data a page at a time"},
    {"*@(_ic[amhr]|icache|l1i)*", "shrink the hot loops: split them, and inline and unroll less"},
    {"@(*@(vec|simd|avx)*|?(*[-_:.])@(sse|ase_spec)*)",
     "vectorize the hot loops, at full width and on aligned data"},
    {"*@(br_|branch)*", "take branches out of the hot loops; inline and unroll"},
    {"@(?(*_)ca_*|*@(snoop|hitm|conflict)*)",
     "give each thread its own cache lines; see earview findings"},
    {"*unaligned*", "align the arrays, and the fields of packed structures"},
    {"*@(llc|l3|bus|dram|cache[-_]miss)*",
     "move less memory: block loops, reorder data, use smaller types"},
    {"*@(l1|l2|cache)*",
     "reuse data sooner and use whole lines: block loops, reorder data, prefetch"},
    {"*fault*", "reuse buffers instead of allocating them again, and use 2 MiB pages"},
    {"*@(switch|migration|hw_int|exception)*",
     "bind threads to cores, and run no more threads than cores"},
    {"*@(stl|stall)*", "shorten chains of dependent loads; earview report shows which wait"},
    {"*@(fdv|div|sqrt)*", "replace divisions and roots by multiplications"},
    {"*@(access|load|store|ld_ins|sr_ins|lst_ins)*",
     "make fewer accesses: fuse loops, keep values in registers, vectorize"},
    {"*@(cyc|clock)*", "this is time itself: leave it out of --counters to see its causes"},
    {"*@(ins|_spec|uops|flop|fp_)*",
     "do less work: hoist invariants, vectorize, or change the algorithm"},
};

const char *recommendation_for(const char *counter)
{
    for (size_t index = 0; index < ARRAY_SIZE(recommendations); index++)
        if (fnmatch(recommendations[index].pattern, counter, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return recommendations[index].advice;
    return "find the regions where it is highest, with earview report --by region";
}
