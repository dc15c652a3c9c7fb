/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses a form, and finds how well that whole procedure predicts groups that it has not seen. */
#ifndef EARVIEW_MODEL_VALIDATION_H
#define EARVIEW_MODEL_VALIDATION_H

#include "viewer/model/model.h"

struct fitting {
    enum form form;
    bool may_be_negative;  /* whether FORM_AUTO considers the signed forms */
    double least_spearman; /* of the published selection */
};

/* Errors are mean absolute percentages. */
struct verdict {
    struct runs runs;
    struct model model;
    double training_error, held_out_error;
    double baseline_error;          /* held out, of the best constant */
    double inner_errors[FORM_AUTO]; /* by which the form was chosen; NAN: not tried */
    bool is_predictive;
};

/* Fills in all but the runs. */
void validate(struct verdict *verdict, const struct fitting *fitting);

#endif
