/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/ranks.h"

#include <math.h>
#include <string.h>

struct keyed_run {
    uint64_t key;
    uint32_t run;
    uint8_t fold;
};

/* Keys are in the order of their numbers. Adding 0 turns -0 into 0. */
static uint64_t key_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &(double){number + 0.0}, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* A byte at a time, which is several times faster than qsort. An even number of passes ends in
   `items`. */
static void sort_by_key(struct keyed_run *items, struct keyed_run *spare, size_t count)
{
    for (int shift = 0; shift < 64; shift += 8) {
        size_t starts[256 + 1] = {0};
        for (size_t index = 0; index < count; index++)
            starts[(items[index].key >> shift & 255) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t index = 0; index < count; index++)
            spare[starts[items[index].key >> shift & 255]++] = items[index];
        struct keyed_run *sorted = spare;
        spare = items;
        items = sorted;
    }
}

struct place_in_order *order_runs(const struct runs *runs, enum basis basis, size_t counter)
{
    struct keyed_run *sorted = XNEWVEC(struct keyed_run, 2 * runs->count);
    for (uint32_t index = 0; index < runs->count; index++) {
        const struct run *run = &runs->items[index];
        double number = counter == NO_COUNTER ? run->target : rate_of(basis, run->inputs, counter);
        sorted[index] = (struct keyed_run){key_of(number), index, run->fold};
    }
    sort_by_key(sorted, sorted + runs->count, runs->count);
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
