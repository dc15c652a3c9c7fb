/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Least squares with coefficients of at least 0, by Lawson and Hanson's method. */
#ifndef EARVIEW_MODEL_NNLS_H
#define EARVIEW_MODEL_NNLS_H

#include <stdbool.h>

#include <gsl/gsl_matrix.h>

/* Each row of `terms` is one term over all runs; the last row is the target. The first
   `free_terms` may take either sign. At most two fewer terms than runs are used, and with `prune`
   only those that explain more than chance would. Fills one coefficient for each term. */
void nnls_solve(const gsl_matrix *terms, size_t free_terms, bool prune, double *coefficients);

#endif
