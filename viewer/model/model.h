/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The forms of model, and the fit of one form. Every model is a sum of terms. */
#ifndef EARVIEW_MODEL_MODEL_H
#define EARVIEW_MODEL_MODEL_H

#include "viewer/model/runs.h"

/* From simple to rich. */
enum form {
    FORM_CONSTANT,
    FORM_PUBLISHED,
    FORM_LINEAR,
    FORM_SCALED,
    FORM_RATES,
    FORM_SIGNED,
    FORM_AUTO
};
#define FORM_NAMES "constant", "published", "linear", "scaled", "rates", "signed", "auto"
#define FORM_CHOICES "constant published linear scaled rates signed auto"

#define NO_COUNTER SIZE_MAX
#define MOST_POWERS 8

/* coefficient * rate of the counter * frequency ^ power */
struct term {
    size_t counter; /* or NO_COUNTER */
    int power;
    double coefficient;
};

/* The input that counts are divided by, to make rates. */
enum basis {
    PER_RUN = -1,
    PER_CYCLE = INPUT_CYCLES,
    PER_SECOND = INPUT_DURATION,
    PER_THREAD = INPUT_THREADS
};

struct model {
    enum form form;
    enum basis basis;
    size_t term_count;
    struct term terms[(MOST_COUNTERS + 1) * MOST_POWERS];
};

/* Some of the runs, with what all have in common. */
struct sample {
    const struct runs *all;
    const struct run *items;
    size_t count;
};

struct fitting {
    enum form form;
    bool may_be_negative;  /* whether FORM_AUTO considers FORM_SIGNED */
    double least_spearman; /* of the published selection */
};

/* What the form lacks in these runs, or NULL. */
const char *form_obstacle(enum form form, const struct runs *runs);

/* Not for FORM_AUTO. */
void model_fit(struct model *model, struct sample sample, const struct fitting *fitting);

double model_predict(const struct model *model, const double *inputs);
double rate_of(enum basis basis, const double *inputs, size_t counter);

/* A counter's terms as one coefficient, and what they add to the target; both are means. */
struct effect {
    double coefficient, contribution;
};
struct effect model_effect(const struct model *model, const struct runs *runs, size_t counter);

#endif
