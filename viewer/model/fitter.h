/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fits one form to any set of folds. A fit sees nothing of the other folds' targets. */
#ifndef EARVIEW_MODEL_FITTER_H
#define EARVIEW_MODEL_FITTER_H

#include "viewer/model/screening.h"

struct fitter {
    const struct runs *runs;
    enum form form;
    term_list terms;
    struct products products[MOST_FOLDS];
    struct screening screening;
};

/* Not for FORM_AUTO. */
void fitter_start(struct fitter *fitter, const struct runs *runs, enum form form,
                  double least_spearman);
void fitter_free(struct fitter *fitter);

/* Several threads may fit at once. */
void fitter_fit(const struct fitter *fitter, fold_set folds, struct model *model);

#endif
