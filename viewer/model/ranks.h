/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Spearman's rank correlation. A column is sorted once, and can then be ranked within any folds. */
#ifndef EARVIEW_MODEL_RANKS_H
#define EARVIEW_MODEL_RANKS_H

#include "viewer/model/model.h"

struct place_in_order {
    uint32_t run;
    uint8_t fold;
    bool ends_tie;
};

/* The runs by a counter's rate, or by the target for NO_COUNTER. The caller frees it. */
struct place_in_order *order_runs(const struct runs *runs, enum basis basis, size_t counter);

/* Gives each run of these folds its rank, less their mean rank, and other runs 0. Ties share. */
void find_ranks(const struct place_in_order *order, size_t count, fold_set folds, double *ranks);

/* Both steps, for all runs. The caller frees it. */
double *ranks_of(const struct runs *runs, enum basis basis, size_t counter);

/* NAN if either is constant. */
double spearman(const double *ranks, const double *other_ranks, size_t count);

#endif
