/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/ranks.h"

#include <math.h>

#include "viewer/support/order.h"

struct keyed_run {
    uint64_t key;
    uint32_t run;
    uint8_t fold;
};

struct place_in_order *order_runs(const struct runs *runs, enum basis basis, size_t counter)
{
    struct keyed_run *sorted = XNEWVEC(struct keyed_run, runs->count);
    for (uint32_t index = 0; index < runs->count; index++) {
        const struct run *run = &runs->items[index];
        double number = counter == NO_COUNTER ? run->target : rate_of(basis, run->inputs, counter);
        sorted[index] = (struct keyed_run){real_key(number), index, run->fold};
    }
    sort_by_keys(sorted, sizeof *sorted,
                 (struct sorting){.count = runs->count, .width = 1, .find_keys = find_own_key});
    struct place_in_order *order = XNEWVEC(struct place_in_order, runs->count);
    for (size_t index = 0; index < runs->count; index++)
        order[index] = (struct place_in_order){sorted[index].run, sorted[index].fold,
                                               index + 1 == runs->count ||
                                                   sorted[index + 1].key != sorted[index].key};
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
