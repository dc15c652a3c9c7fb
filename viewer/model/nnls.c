/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/nnls.h"

#include <math.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "viewer/support/containers.h"

/* Both are relative to terms and a target of unit length. */
#define RIDGE 1e-13
#define LEAST_GRADIENT 1e-11
/* The precision of the normal equations: a smaller residual is an exact fit. */
#define LEAST_RESIDUAL 1e-13

enum standing { IDLE, ACTIVE, BARRED };

struct problem {
    size_t count, runs, free_terms;
    gsl_matrix *products; /* of each pair of rows, scaled to a unit diagonal */
    enum standing *standing;
    size_t *active, active_count;
    double *solution, *trial;
    gsl_matrix *factor;
};

static double product(const struct problem *problem, size_t a, size_t b)
{
    return gsl_matrix_get(problem->products, MAX(a, b), MIN(a, b));
}

static gsl_matrix_view active_factor(const struct problem *problem)
{
    return gsl_matrix_submatrix(problem->factor, 0, 0, problem->active_count,
                                problem->active_count);
}

/* The best coefficients of any sign for the active terms, in their order. */
static void solve_active(struct problem *problem)
{
    problem->active_count = 0;
    for (size_t term = 0; term < problem->count; term++)
        if (problem->standing[term] == ACTIVE)
            problem->active[problem->active_count++] = term;
    if (problem->active_count == 0)
        return;
    gsl_matrix_view factor = active_factor(problem);
    for (size_t row = 0; row < problem->active_count; row++) {
        problem->trial[row] = product(problem, problem->active[row], problem->count);
        for (size_t column = 0; column <= row; column++)
            gsl_matrix_set(&factor.matrix, row, column,
                           product(problem, problem->active[row], problem->active[column]) +
                               (row == column) * RIDGE);
    }
    gsl_vector_view trial = gsl_vector_view_array(problem->trial, problem->active_count);
    gsl_linalg_cholesky_decomp1(&factor.matrix);
    gsl_linalg_cholesky_svx(&factor.matrix, &trial.vector);
}

/* Moves toward the best of the active terms, and drops each that comes to 0 on the way. */
static void settle(struct problem *problem)
{
    for (size_t blocker = 0; blocker != SIZE_MAX;) {
        solve_active(problem);
        double step = 1;
        blocker = SIZE_MAX;
        for (size_t index = 0; index < problem->active_count; index++) {
            size_t term = problem->active[index];
            double now = problem->solution[term], goal = problem->trial[index];
            if (term >= problem->free_terms && goal < 0 && now / (now - goal) <= step) {
                step = now / (now - goal);
                blocker = term;
            }
        }
        for (size_t index = 0; index < problem->active_count; index++) {
            double *now = &problem->solution[problem->active[index]];
            *now += step * (problem->trial[index] - *now);
        }
        if (blocker != SIZE_MAX) {
            problem->solution[blocker] = 0;
            problem->standing[blocker] = IDLE;
        }
    }
}

static double gradient(const struct problem *problem, size_t term)
{
    double sum = product(problem, term, problem->count);
    for (size_t index = 0; index < problem->active_count; index++)
        sum -= product(problem, term, problem->active[index]) *
               problem->solution[problem->active[index]];
    return sum;
}

static bool add_steepest(struct problem *problem)
{
    size_t best = SIZE_MAX;
    double steepest = LEAST_GRADIENT;
    for (size_t term = 0; term < problem->count; term++) {
        double slope = problem->standing[term] == IDLE ? gradient(problem, term) : 0;
        slope = term < problem->free_terms ? fabs(slope) : slope;
        if (slope > steepest) {
            steepest = slope;
            best = term;
        }
    }
    if (best == SIZE_MAX || problem->active_count + 2 >= MAX(problem->runs, 3))
        return false;
    problem->standing[best] = ACTIVE;
    settle(problem);
    if (problem->standing[best] != ACTIVE)
        problem->standing[best] = BARRED;
    return true;
}

/* By the Bayesian information criterion, with a charge for having had a choice of terms. */
static bool drop_weakest(struct problem *problem)
{
    if (problem->active_count <= 1)
        return false;
    double variance = fmax(gradient(problem, problem->count), LEAST_RESIDUAL) /
                      (double)(problem->runs - problem->active_count);
    double least = variance * log((double)(problem->runs * problem->count));
    gsl_matrix_view inverse = active_factor(problem);
    gsl_linalg_cholesky_invert(&inverse.matrix);
    size_t weakest = SIZE_MAX;
    for (size_t index = 0; index < problem->active_count; index++) {
        double coefficient = problem->solution[problem->active[index]];
        double gain = coefficient * coefficient / gsl_matrix_get(&inverse.matrix, index, index);
        if (gain < least) {
            least = gain;
            weakest = problem->active[index];
        }
    }
    if (weakest == SIZE_MAX)
        return false;
    problem->solution[weakest] = 0;
    problem->standing[weakest] = BARRED;
    settle(problem);
    return true;
}

void nnls_solve(const gsl_matrix *terms, size_t free_terms, bool prune, double *coefficients)
{
    size_t count = terms->size1 - 1;
    struct problem problem = {.count = count,
                              .runs = terms->size2,
                              .free_terms = free_terms,
                              .products = gsl_matrix_calloc(count + 1, count + 1),
                              .standing = XCNEWVEC(enum standing, count),
                              .active = XCNEWVEC(size_t, count),
                              .solution = XCNEWVEC(double, count),
                              .trial = XCNEWVEC(double, count),
                              .factor = gsl_matrix_calloc(count, count)};
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1, terms, 0, problem.products);
    double *lengths = XNEWVEC(double, count + 1);
    for (size_t row = 0; row <= count; row++) {
        lengths[row] = product(&problem, row, row) > 0 ? sqrt(product(&problem, row, row)) : 1;
        for (size_t column = 0; column <= row; column++)
            *gsl_matrix_ptr(problem.products, row, column) /= lengths[row] * lengths[column];
    }

    for (size_t steps = 0; steps < 3 * count && add_steepest(&problem);)
        steps++;
    while (prune && drop_weakest(&problem))
        continue;
    for (size_t term = 0; term < count; term++)
        coefficients[term] = problem.solution[term] * lengths[count] / lengths[term];

    free(lengths);
    gsl_matrix_free(problem.products);
    gsl_matrix_free(problem.factor);
    free(problem.standing);
    free(problem.active);
    free(problem.solution);
    free(problem.trial);
}
