/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/validation.h"

#include <math.h>

#include "viewer/model/fitter.h"
#include "viewer/support/progress.h"
#include "viewer/support/workers.h"

#define INNER_FOLDS 5
/* A richer form must have less than this part of a simpler one's error, and a model of the
   constant's if it is to count as predictive. */
#define RICHER_PART 0.95
#define PREDICTIVE_PART 0.8
#define NEGLIGIBLE_ERROR 1e-6

/* Of one form, with one fold held out. Errors are summed over runs. */
struct outcome {
    double inner_error; /* within the other folds, by which the form is chosen */
    double error;
};

/* The trials are one for each fold, and a last that holds out none and is tested on all. */
struct validation {
    struct fitter fitter;
    bool chooses;
    struct outcome trials[MOST_FOLDS + 1], best[MOST_FOLDS + 1];
    struct model whole;
};

static double error_on(const struct model *model, const struct runs *runs, fold_set folds)
{
    double sum = 0;
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++)
        if (has_fold(folds, run->fold))
            sum += 100 * fabs(model_predict(model, run->inputs) / run->target - 1);
    return sum;
}

static double inner_error(const struct fitter *fitter, fold_set training)
{
    fold_set parts[INNER_FOLDS] = {0};
    for (size_t fold = 0, dealt = 0; fold < fitter->runs->fold_count; fold++)
        if (has_fold(training, fold))
            parts[dealt++ % INNER_FOLDS] |= (fold_set)1 << fold;
    struct model model;
    double sum = 0;
    for (size_t part = 0; part < INNER_FOLDS && parts[part]; part++) {
        fitter_fit(fitter, training & ~parts[part], &model);
        sum += error_on(&model, fitter->runs, parts[part]);
    }
    return sum;
}

static void run_trial(void *context, size_t trial)
{
    struct validation *validation = context;
    const struct fitter *fitter = &validation->fitter;
    fold_set held_out = trial < fitter->runs->fold_count ? (fold_set)1 << trial : 0;
    double part = (double)trial / (double)(fitter->runs->fold_count + 1);
    progress_tell("fitting",
                  validation->chooses ? ((double)fitter->form + part) / (double)FORM_AUTO : part);
    struct model model;
    fitter_fit(fitter, ~held_out, &model);
    validation->trials[trial] =
        (struct outcome){validation->chooses ? inner_error(fitter, ~held_out) : NAN,
                         error_on(&model, fitter->runs, held_out ? held_out : ALL_FOLDS)};
    if (!held_out)
        validation->whole = model;
}

static double mean_error(const struct outcome *outcomes, const struct runs *runs)
{
    double sum = 0;
    for (size_t fold = 0; fold < runs->fold_count; fold++)
        sum += outcomes[fold].error;
    return sum / (double)runs->count;
}

/* Each trial chooses for itself, by its inner error alone. */
static void try_form(struct validation *validation, struct verdict *verdict, enum form form,
                     double least_spearman)
{
    const struct runs *runs = &verdict->runs;
    fitter_start(&validation->fitter, runs, form, least_spearman);
    workers_share(runs->fold_count + 1, run_trial, validation);
    fitter_free(&validation->fitter);
    verdict->inner_errors[form] =
        validation->trials[runs->fold_count].inner_error / (double)runs->count;
    for (size_t trial = 0; trial <= runs->fold_count; trial++) {
        double to_beat = RICHER_PART * validation->best[trial].inner_error -
                         NEGLIGIBLE_ERROR * (double)runs->count;
        if (form != FORM_CONSTANT && validation->chooses &&
            !(validation->trials[trial].inner_error < to_beat))
            continue;
        validation->best[trial] = validation->trials[trial];
        if (trial == runs->fold_count)
            verdict->model = validation->whole;
    }
}

void validate(struct verdict *verdict, const struct fitting *fitting)
{
    const struct runs *runs = &verdict->runs;
    struct validation validation = {.chooses = fitting->form == FORM_AUTO};
    try_form(&validation, verdict, FORM_CONSTANT, 0);
    verdict->baseline_error = mean_error(validation.best, runs);
    for (enum form form = FORM_CONSTANT + 1; form < FORM_AUTO; form++) {
        verdict->inner_errors[form] = NAN;
        if (form == fitting->form || (validation.chooses && !form_obstacle(form, runs) &&
                                      (!form_is_signed(form) || fitting->may_be_negative)))
            try_form(&validation, verdict, form, fitting->least_spearman);
    }
    verdict->training_error = validation.best[runs->fold_count].error / (double)runs->count;
    verdict->held_out_error = mean_error(validation.best, runs);
    verdict->is_predictive =
        verdict->model.form != FORM_CONSTANT &&
        verdict->held_out_error < PREDICTIVE_PART * verdict->baseline_error - NEGLIGIBLE_ERROR;
}
