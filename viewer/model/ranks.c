/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/ranks.h"

#include <math.h>

struct keyed_run {
    double key;
    uint32_t run;
};

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const struct keyed_run *)a)->key, ((const struct keyed_run *)b)->key);
}

struct place_in_order *order_runs(const struct runs *runs, enum basis basis, size_t counter)
{
    struct keyed_run *sorted = XNEWVEC(struct keyed_run, runs->count);
    for (uint32_t run = 0; run < runs->count; run++)
        sorted[run] = (struct keyed_run){counter == NO_COUNTER
                                             ? runs->items[run].target
                                             : rate_of(basis, runs->items[run].inputs, counter),
                                         run};
    qsort(sorted, runs->count, sizeof *sorted, compare_keys);
    struct place_in_order *order = XNEWVEC(struct place_in_order, runs->count);
    for (size_t index = 0; index < runs->count; index++)
        order[index] = (struct place_in_order){
            sorted[index].run, runs->items[sorted[index].run].fold,
            index + 1 == runs->count || sorted[index + 1].key != sorted[index].key};
    free(sorted);
    return order;
}

void find_ranks(const struct place_in_order *order, size_t count, fold_set folds, double *ranks)
{
    int64_t total = 0, below = 0, through = 0;
    for (size_t index = 0; index < count; index++)
        total += has_fold(folds, order[index].fold);
    for (size_t first = 0, last = 0; last < count; last++) {
        through += has_fold(folds, order[last].fold);
        if (!order[last].ends_tie)
            continue;
        for (; first <= last; first++)
            ranks[order[first].run] =
                (double)((below + through - total) * has_fold(folds, order[first].fold)) / 2;
        below = through;
    }
}

double *ranks_of(const struct runs *runs, enum basis basis, size_t counter)
{
    struct place_in_order *order = order_runs(runs, basis, counter);
    double *ranks = XNEWVEC(double, runs->count);
    find_ranks(order, runs->count, ALL_FOLDS, ranks);
    free(order);
    return ranks;
}

double spearman(const double *ranks, const double *other_ranks, size_t count)
{
    double both = 0, squares = 0, other_squares = 0;
    for (size_t run = 0; run < count; run++) {
        both += ranks[run] * other_ranks[run];
        squares += ranks[run] * ranks[run];
        other_squares += other_ranks[run] * other_ranks[run];
    }
    return both / sqrt(squares * other_squares);
}
