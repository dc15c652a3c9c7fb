/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/screening.h"

#include <math.h>

#include <gsl/gsl_eigen.h>

#include "viewer/support/workers.h"

#define VARIANCE_KEPT 0.9
/* Of a term's mean square; less is rounding. */
#define LEAST_VARIANCE 1e-10

struct candidate {
    size_t term;
    double strength;
};

static void order_column(void *context, size_t column)
{
    struct screening *screening = context;
    const struct runs *runs = screening->runs;
    screening->orders[column] =
        order_runs(runs, PER_CYCLE, column < runs->counter_count ? column : NO_COUNTER);
}

void screening_start(struct screening *screening, const struct runs *runs, double least_spearman)
{
    *screening = (struct screening){.runs = runs, .least_spearman = least_spearman};
    workers_share(runs->counter_count + 1, order_column, screening);
}

void screening_free(struct screening *screening)
{
    for (size_t column = 0; column < ARRAY_SIZE(screening->orders); column++)
        free(screening->orders[column]);
}

/* Times the number of runs. */
static double covariance(const struct products *products, size_t a, size_t b)
{
    return *product_of(products, a, b) -
           *product_of(products, a, 0) * *product_of(products, b, 0) / (double)products->runs;
}

static gsl_matrix *correlations(const struct products *products, const struct candidate *candidates,
                                size_t count)
{
    gsl_matrix *matrix = gsl_matrix_calloc(count, count);
    for (size_t row = 0; row < count; row++)
        for (size_t column = 0; column <= row; column++) {
            size_t a = candidates[row].term, b = candidates[column].term;
            gsl_matrix_set(matrix, row, column,
                           covariance(products, a, b) / sqrt(covariance(products, a, a)) /
                               sqrt(covariance(products, b, b)));
        }
    return matrix;
}

/* Two counters always load equally; then the one that correlates better with the target wins. */
static void choose_by_components(const struct products *products,
                                 const struct candidate *candidates, size_t count, bool *is_barred)
{
    gsl_matrix *matrix = correlations(products, candidates, count);
    gsl_matrix *loadings = gsl_matrix_alloc(count, count);
    gsl_vector *variances = gsl_vector_alloc(count);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(count);
    gsl_eigen_symmv(matrix, variances, loadings, workspace);
    gsl_eigen_symmv_sort(variances, loadings, GSL_EIGEN_SORT_VAL_DESC);

    double explained = 0;
    for (size_t component = 0; component < count && explained < VARIANCE_KEPT * (double)count;
         component++) {
        size_t best = 0;
        double largest = -1;
        for (size_t index = 0; index < count; index++) {
            double loading = fabs(gsl_matrix_get(loadings, index, component)) +
                             1e-9 * candidates[index].strength;
            if (is_barred[candidates[index].term] && loading > largest) {
                largest = loading;
                best = candidates[index].term;
            }
        }
        is_barred[best] = false;
        explained += gsl_vector_get(variances, component);
    }
    gsl_eigen_symmv_free(workspace);
    gsl_vector_free(variances);
    gsl_matrix_free(loadings);
    gsl_matrix_free(matrix);
}

void screen_counters(const struct screening *screening, fold_set folds,
                     const struct products *products, bool *is_barred)
{
    size_t runs = screening->runs->count, counters = screening->runs->counter_count, count = 0;
    struct candidate candidates[MOST_COUNTERS];
    double *ranks = XNEWVEC(double, 2 * runs), *target_ranks = ranks + runs;
    find_ranks(screening->orders[counters], runs, folds, target_ranks);
    for (size_t counter = 0; counter < counters; counter++) {
        size_t term = products->terms - counters + counter;
        is_barred[term] = true;
        if (covariance(products, term, term) <= LEAST_VARIANCE * *product_of(products, term, term))
            continue;
        find_ranks(screening->orders[counter], runs, folds, ranks);
        double strength = fabs(spearman(ranks, target_ranks, runs));
        if (strength >= screening->least_spearman)
            candidates[count++] = (struct candidate){term, strength};
    }
    free(ranks);
    if (count > 0)
        choose_by_components(products, candidates, count, is_barred);
}
