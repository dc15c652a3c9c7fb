/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/screening.h"

#include <math.h>

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_statistics_double.h>

#define VARIANCE_KEPT 0.9

static void fill(double *numbers, struct sample sample, enum basis basis, size_t counter)
{
    for (size_t run = 0; run < sample.count; run++)
        numbers[run] = counter == NO_COUNTER ? sample.items[run].target
                                             : rate_of(basis, sample.items[run].inputs, counter);
}

double spearman(struct sample sample, enum basis basis, size_t counter, size_t other)
{
    size_t count = sample.count;
    double *numbers = XNEWVEC(double, 4 * count);
    fill(numbers, sample, basis, counter);
    fill(numbers + count, sample, basis, other);
    double rho = gsl_stats_spearman(numbers, 1, numbers + count, 1, count, numbers + 2 * count);
    free(numbers);
    return rho;
}

uint64_t varying_counters(struct sample sample, enum basis basis)
{
    uint64_t set = 0;
    for (size_t counter = 0; counter < sample.all->counter_count; counter++) {
        double first = rate_of(basis, sample.items[0].inputs, counter);
        for (size_t run = 1; run < sample.count && !(set >> counter & 1); run++)
            if (rate_of(basis, sample.items[run].inputs, counter) != first)
                set |= (uint64_t)1 << counter;
    }
    return set;
}

static gsl_matrix *correlations(struct sample sample, const size_t *counters, size_t count)
{
    gsl_matrix *matrix = gsl_matrix_calloc(count, count);
    double *rates = XNEWVEC(double, count *sample.count);
    for (size_t row = 0; row < count; row++) {
        fill(rates + row * sample.count, sample, PER_CYCLE, counters[row]);
        for (size_t column = 0; column <= row; column++)
            gsl_matrix_set(matrix, row, column,
                           gsl_stats_correlation(rates + row * sample.count, 1,
                                                 rates + column * sample.count, 1, sample.count));
    }
    free(rates);
    return matrix;
}

/* Two counters always load equally; then the one that correlates better with the target wins. */
static uint64_t choose_by_components(struct sample sample, const size_t *counters,
                                     const double *strengths, size_t count)
{
    gsl_matrix *matrix = correlations(sample, counters, count);
    gsl_matrix *loadings = gsl_matrix_alloc(count, count);
    gsl_vector *variances = gsl_vector_alloc(count);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(count);
    gsl_eigen_symmv(matrix, variances, loadings, workspace);
    gsl_eigen_symmv_sort(variances, loadings, GSL_EIGEN_SORT_VAL_DESC);

    uint64_t set = 0;
    double explained = 0;
    for (size_t component = 0; component < count && explained < VARIANCE_KEPT * (double)count;
         component++) {
        size_t best = 0;
        double largest = -1;
        for (size_t index = 0; index < count; index++) {
            double loading =
                fabs(gsl_matrix_get(loadings, index, component)) + 1e-9 * strengths[index];
            if (!(set >> counters[index] & 1) && loading > largest) {
                largest = loading;
                best = counters[index];
            }
        }
        set |= (uint64_t)1 << best;
        explained += gsl_vector_get(variances, component);
    }
    gsl_eigen_symmv_free(workspace);
    gsl_vector_free(variances);
    gsl_matrix_free(loadings);
    gsl_matrix_free(matrix);
    return set;
}

uint64_t screen_counters(struct sample sample, double least_spearman)
{
    size_t counters[MOST_COUNTERS], count = 0;
    double strengths[MOST_COUNTERS];
    for (size_t counter = 0; counter < sample.all->counter_count; counter++) {
        strengths[count] = fabs(spearman(sample, PER_CYCLE, counter, NO_COUNTER));
        if (strengths[count] >= least_spearman)
            counters[count++] = counter;
    }
    return count ? choose_by_components(sample, counters, strengths, count) : 0;
}
