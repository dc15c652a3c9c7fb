/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Least squares with coefficients of at least 0, by Lawson and Hanson's method. */
#ifndef EARVIEW_MODEL_NNLS_H
#define EARVIEW_MODEL_NNLS_H

#include <stdbool.h>

#include "viewer/model/products.h"

#define MOST_TERMS 128

struct constraints {
    bool may_be_negative;  /* the first term, the intercept, always may */
    bool prunes;           /* keeps only the terms that explain more than chance would */
    const bool *is_barred; /* by term; optional */
};

/* Fills one coefficient for each term, and spoils the products. It uses at most MOST_TERMS, two
   fewer than there are runs, and none that those before it already make up. */
void nnls_solve(struct products *products, struct constraints constraints, double *coefficients);

#endif
