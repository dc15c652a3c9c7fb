/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The forms of model. Every model is a sum of terms. */
#ifndef EARVIEW_MODEL_MODEL_H
#define EARVIEW_MODEL_MODEL_H

#include "viewer/model/nnls.h"
#include "viewer/model/runs.h"

/* From simple to rich. */
enum form {
    FORM_CONSTANT,
    FORM_PUBLISHED,
    FORM_LINEAR,
    FORM_SCALED,
    FORM_RATES,
    FORM_SIGNED,
    FORM_CURVED,
    FORM_AUTO
};
#define FORM_NAMES "constant", "published", "linear", "scaled", "rates", "signed", "curved", "auto"
#define FORM_CHOICES "constant published linear scaled rates signed curved auto"

#define NO_COUNTER SIZE_MAX

/* coefficient * rate of the counter * frequency ^ power */
struct term {
    size_t counter; /* or NO_COUNTER */
    int power;
    bool is_split; /* among the threads of all processes: divided by their number */
    bool is_root;  /* the square root of the rate, for a cost that levels off */
    double coefficient;
};
typedef LIST(struct term) term_list;

/* The input that counts are divided by, to make rates. */
enum basis { PER_RUN = -1, PER_CYCLE = INPUT_CYCLES, PER_SECOND = INPUT_DURATION };

struct model {
    enum form form;
    enum basis basis;
    size_t term_count;
    struct term terms[MOST_TERMS];
};

static inline bool form_is_signed(enum form form)
{
    return form == FORM_SIGNED || form == FORM_CURVED;
}

/* What the form lacks in these runs, or NULL. */
const char *form_obstacle(enum form form, const struct runs *runs);

enum basis form_basis(enum form form, const struct runs *runs);

/* The terms that a fit may choose from: the intercept, the frequency's, and the counters'. */
term_list form_terms(enum form form, const struct runs *runs);

static inline double rate_of(enum basis basis, const double *inputs, size_t counter)
{
    double count = inputs[FIRST_COUNTER + counter];
    return basis == PER_RUN ? count : count / inputs[basis];
}

/* Without its coefficient. */
double term_value(enum basis basis, const struct term *term, const double *inputs);

double model_predict(const struct model *model, const double *inputs);
bool model_uses(const struct model *model, size_t input);

/* A counter's terms as one coefficient, and what they add to the target; both are means. */
struct effect {
    double coefficient, contribution;
};
struct effect model_effect(const struct model *model, const struct runs *runs, size_t counter);

#endif
