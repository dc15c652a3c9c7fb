/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/fitter.h"

#include <math.h>

#include "viewer/support/workers.h"

/* Our own forms minimize the relative error, by which all are judged. */
static void sum_fold(void *context, size_t fold)
{
    struct fitter *fitter = context;
    const struct runs *runs = fitter->runs;
    enum basis basis = form_basis(fitter->form, runs);
    struct products products = products_new(fitter->terms.count);
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->fold != fold)
            continue;
        double weight = fitter->form == FORM_PUBLISHED ? 1 : 1 / fabs(run->target);
        double *values = products_next_run(&products);
        for (size_t term = 0; term < products.terms; term++)
            values[term] = weight * term_value(basis, &fitter->terms.items[term], run->inputs);
        values[products.terms] = weight * run->target;
    }
    products_finish(&products);
    fitter->products[fold] = products;
}

void fitter_start(struct fitter *fitter, const struct runs *runs, enum form form,
                  double least_spearman)
{
    *fitter = (struct fitter){.runs = runs, .form = form};
    if (form == FORM_CONSTANT)
        return;
    fitter->terms = form_terms(form, runs);
    workers_share(runs->fold_count, sum_fold, fitter);
    if (form == FORM_PUBLISHED)
        screening_start(&fitter->screening, runs, least_spearman);
}

void fitter_free(struct fitter *fitter)
{
    for (size_t fold = 0; fold < MOST_FOLDS; fold++)
        products_free(&fitter->products[fold]);
    screening_free(&fitter->screening);
    free(fitter->terms.items);
}

/* The constant of least percentage error: a weighted median. Runs are in order of their targets. */
static double best_constant(const struct runs *runs, fold_set folds)
{
    double balance = 0, median = 0;
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++)
        balance += has_fold(folds, run->fold) ? 0.5 / fabs(run->target) : 0;
    for (const struct run *run = runs->items; run < runs->items + runs->count && balance > 0; run++)
        if (has_fold(folds, run->fold)) {
            balance -= 1 / fabs(run->target);
            median = run->target;
        }
    return median;
}

void fitter_fit(const struct fitter *fitter, fold_set folds, struct model *model)
{
    *model = (struct model){.form = fitter->form, .basis = form_basis(fitter->form, fitter->runs)};
    if (fitter->form == FORM_CONSTANT) {
        model->terms[model->term_count++] =
            (struct term){.counter = NO_COUNTER, .coefficient = best_constant(fitter->runs, folds)};
        return;
    }
    size_t count = fitter->terms.count;
    struct products products = products_new(count);
    for (size_t fold = 0; fold < fitter->runs->fold_count; fold++)
        if (has_fold(folds, fold))
            products_add(&products, &fitter->products[fold]);
    bool is_published = fitter->form == FORM_PUBLISHED, *is_barred = XCNEWVEC(bool, count);
    if (is_published)
        screen_counters(&fitter->screening, folds, &products, is_barred);
    double *coefficients = XNEWVEC(double, count);
    nnls_solve(&products,
               (struct constraints){form_is_signed(fitter->form), !is_published, is_barred},
               coefficients);
    for (size_t term = 0; term < count; term++)
        if (coefficients[term] != 0) {
            model->terms[model->term_count] = fitter->terms.items[term];
            model->terms[model->term_count++].coefficient = coefficients[term];
        }
    free(coefficients);
    free(is_barred);
    products_free(&products);
}
