/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The products are kept swept on the active terms, so a term enters or leaves in one pass. The
   target's row then has the active terms' best coefficients, the others' gradients, and last the
   residual. An idle term's diagonal is the part of it that the active ones do not make up. */
#include "viewer/model/nnls.h"

#include <math.h>

#include "viewer/support/containers.h"

/* Relative to terms and a target of unit length; anything smaller is rounding. */
#define LEAST_PIVOT 1e-10
#define LEAST_RESIDUAL 1e-13
#define LEAST_GAIN 1e-20
/* Of terms that gain the same, the earlier is taken. */
#define TIE (1 + 1e-6)
/* Where terms are pruned, one enters only if it gains this many times a run's variance. */
#define ENTRY_CHARGE 2

enum standing { IDLE, ACTIVE, BARRED };

struct problem {
    struct products *products;
    struct constraints constraints;
    size_t count, active_count;
    enum standing *standing;
    double *solution, *column;
};

static double with_target(const struct problem *problem, size_t term)
{
    return *product_of(problem->products, term, problem->count);
}

/* What the residual loses if an idle term enters, or gains if an active one leaves. */
static double gain_of(const struct problem *problem, size_t term)
{
    double product = with_target(problem, term);
    return product * product / fabs(*product_of(problem->products, term, term));
}

static double variance_of(const struct problem *problem)
{
    return fmax(with_target(problem, problem->count), LEAST_RESIDUAL) /
           fmax((double)problem->products->runs - (double)problem->active_count, 1);
}

static bool is_free(const struct problem *problem, size_t term)
{
    return term == 0 || problem->constraints.may_be_negative;
}

/* Makes an idle term active, or an active one idle or barred. */
static void sweep(struct problem *problem, size_t term, enum standing standing)
{
    double *column = problem->column;
    for (size_t other = 0; other <= problem->count; other++)
        column[other] = *product_of(problem->products, term, other);
    products_subtract(problem->products, 1 / column[term], column);
    for (size_t other = 0; other <= problem->count; other++)
        *product_of(problem->products, term, other) =
            other == term ? -1 / column[term] : column[other] / fabs(column[term]);
    problem->standing[term] = standing;
    problem->active_count += standing == ACTIVE ? 1 : SIZE_MAX;
    problem->solution[term] = 0;
}

/* Moves toward the best of the active terms, and drops each that comes to 0 on the way. */
static void settle(struct problem *problem)
{
    for (size_t blocker = 0; blocker != SIZE_MAX;) {
        double step = 1, *solution = problem->solution;
        blocker = SIZE_MAX;
        for (size_t term = 0; term < problem->count; term++) {
            double now = solution[term], goal = with_target(problem, term);
            if (problem->standing[term] == ACTIVE && !is_free(problem, term) && goal < 0 &&
                now / (now - goal) <= step) {
                step = now / (now - goal);
                blocker = term;
            }
        }
        for (size_t term = 0; term < problem->count; term++)
            if (problem->standing[term] == ACTIVE)
                solution[term] += step * (with_target(problem, term) - solution[term]);
        if (blocker != SIZE_MAX)
            sweep(problem, blocker, IDLE);
    }
}

static bool add_best(struct problem *problem)
{
    size_t best = SIZE_MAX, runs = problem->products->runs;
    double most = problem->constraints.prunes ? ENTRY_CHARGE * variance_of(problem) : LEAST_GAIN;
    for (size_t term = 0; term < problem->count; term++)
        if (problem->standing[term] == IDLE &&
            *product_of(problem->products, term, term) > LEAST_PIVOT &&
            (is_free(problem, term) || with_target(problem, term) > 0) &&
            gain_of(problem, term) > most * TIE) {
            most = gain_of(problem, term);
            best = term;
        }
    if (best == SIZE_MAX || problem->active_count + 2 >= MIN(runs, MOST_TERMS + 2))
        return false;
    sweep(problem, best, ACTIVE);
    settle(problem);
    return true;
}

/* By the Bayesian information criterion, with a charge for having had a choice of terms. */
static bool drop_weakest(struct problem *problem)
{
    size_t weakest = SIZE_MAX, runs = problem->products->runs;
    double least = variance_of(problem) * log((double)(runs * problem->count));
    for (size_t term = 0; term < problem->count; term++)
        if (problem->standing[term] == ACTIVE && gain_of(problem, term) < least) {
            least = gain_of(problem, term);
            weakest = term;
        }
    if (weakest == SIZE_MAX || problem->active_count <= 1)
        return false;
    sweep(problem, weakest, BARRED);
    settle(problem);
    return true;
}

/* Returns what each term, and the target, was multiplied by. */
static double *scale_to_unit_length(struct products *products)
{
    double *scales = XNEWVEC(double, products->terms + 1);
    for (size_t row = 0; row <= products->terms; row++) {
        double *sums = product_of(products, row, 0);
        scales[row] = sums[row] > 0 ? 1 / sqrt(sums[row]) : 1;
        for (size_t column = 0; column <= row; column++)
            sums[column] *= scales[row] * scales[column];
    }
    return scales;
}

void nnls_solve(struct products *products, struct constraints constraints, double *coefficients)
{
    size_t count = products->terms;
    struct problem problem = {.products = products,
                              .constraints = constraints,
                              .count = count,
                              .standing = XCNEWVEC(enum standing, count),
                              .solution = coefficients,
                              .column = XNEWVEC(double, count + 1)};
    double *scales = scale_to_unit_length(products);
    for (size_t term = 0; term < count; term++) {
        problem.standing[term] =
            constraints.is_barred && constraints.is_barred[term] ? BARRED : IDLE;
        coefficients[term] = 0;
    }
    sweep(&problem, 0, ACTIVE);
    settle(&problem);
    for (size_t steps = 0; steps < 3 * count && add_best(&problem);)
        steps++;
    while (constraints.prunes && drop_weakest(&problem))
        continue;
    for (size_t term = 0; term < count; term++)
        coefficients[term] *= scales[term] / scales[count];
    free(scales);
    free(problem.standing);
    free(problem.column);
}
