/* SPDX-License-Identifier: GPL-3.0-or-later */
/* MuMMI's choice of counters: of the rates per cycle that correlate with the target, the one that
   loads most on each leading principal component. */
#ifndef EARVIEW_MODEL_SCREENING_H
#define EARVIEW_MODEL_SCREENING_H

#include "viewer/model/products.h"
#include "viewer/model/ranks.h"

struct screening {
    const struct runs *runs;
    double least_spearman;
    struct place_in_order *orders[MOST_COUNTERS + 1]; /* by counter, and then the target */
};

void screening_start(struct screening *screening, const struct runs *runs, double least_spearman);
void screening_free(struct screening *screening);

/* `products` are unweighted and of those folds. Their terms start with the intercept, and end with
   the rates per cycle. Bars the terms of the counters that are not chosen. */
void screen_counters(const struct screening *screening, fold_set folds,
                     const struct products *products, bool *is_barred);

#endif
