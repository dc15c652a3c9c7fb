/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/validation.h"

#include <math.h>
#include <stdatomic.h>

#include "viewer/support/workers.h"

/* Up to this many groups are left out one at a time. More share fewer folds. */
#define MOST_SINGLE_FOLDS 64
#define SHARED_FOLDS 10
#define INNER_FOLDS 5
/* A richer form must have less than this part of a simpler one's error, and a model of the
   constant's if it is to count as predictive. */
#define RICHER_PART 0.95
#define PREDICTIVE_PART 0.8
#define NEGLIGIBLE_ERROR 1e-6

struct validation {
    struct sample sample;
    const struct fitting *fitting;
    size_t folds;
    size_t *fold_of_group;
    double errors[MOST_SINGLE_FOLDS];
    _Atomic size_t next_fold;
};

static double held_out_error(struct sample sample, const struct fitting *fitting, size_t folds,
                             size_t workers);

static double error_of(const struct model *model, const struct run *run)
{
    return 100 * fabs(model_predict(model, run->inputs) / run->target - 1);
}

static void fit_best(struct model *model, struct sample sample, const struct fitting *fitting,
                     double errors[FORM_AUTO])
{
    struct fitting best = *fitting, candidate = *fitting;
    for (enum form form = 0; form < FORM_AUTO; form++) {
        errors[form] = NAN;
        if (fitting->form != FORM_AUTO || form_obstacle(form, sample.all) ||
            (form == FORM_SIGNED && !fitting->may_be_negative))
            continue;
        candidate.form = form;
        errors[form] = held_out_error(sample, &candidate, INNER_FOLDS, 1);
        if (best.form == FORM_AUTO ||
            errors[form] < RICHER_PART * errors[best.form] - NEGLIGIBLE_ERROR)
            best.form = form;
    }
    model_fit(model, sample, &best);
}

static void test_folds(void *context, size_t worker)
{
    (void)worker;
    struct validation *validation = context;
    const struct run *first = validation->sample.items, *end = first + validation->sample.count;
    struct run *kept = XNEWVEC(struct run, validation->sample.count);
    struct model model;
    double inner_errors[FORM_AUTO];
    for (size_t fold; (fold = validation->next_fold++) < validation->folds;) {
        struct sample training = {validation->sample.all, kept, 0};
        for (const struct run *run = first; run < end; run++)
            if (validation->fold_of_group[run->group] != fold + 1)
                kept[training.count++] = *run;
        fit_best(&model, training, validation->fitting, inner_errors);
        for (const struct run *run = first; run < end; run++)
            if (validation->fold_of_group[run->group] == fold + 1)
                validation->errors[fold] += error_of(&model, run);
    }
    free(kept);
}

/* The groups are dealt to the folds in the order of their targets, so each fold spans the range. */
static double held_out_error(struct sample sample, const struct fitting *fitting, size_t folds,
                             size_t workers)
{
    struct validation validation = {.sample = sample,
                                    .fitting = fitting,
                                    .fold_of_group = XCNEWVEC(size_t, sample.all->group_count)};
    size_t groups = 0;
    for (size_t run = 0; run < sample.count; run++)
        if (!validation.fold_of_group[sample.items[run].group])
            validation.fold_of_group[sample.items[run].group] = groups++ % folds + 1;
    validation.folds = MIN(folds, groups);
    workers_run(workers, test_folds, &validation);
    free(validation.fold_of_group);
    double sum = 0;
    for (size_t fold = 0; fold < validation.folds; fold++)
        sum += validation.errors[fold];
    return sum / (double)sample.count;
}

void validate(struct verdict *verdict, const struct fitting *fitting)
{
    struct sample sample = all_runs(verdict);
    size_t groups = verdict->runs.group_count;
    verdict->folds = groups <= MOST_SINGLE_FOLDS ? groups : SHARED_FOLDS;
    fit_best(&verdict->model, sample, fitting, verdict->inner_errors);
    verdict->training_error = 0;
    for (size_t run = 0; run < sample.count; run++)
        verdict->training_error +=
            error_of(&verdict->model, &sample.items[run]) / (double)sample.count;
    verdict->held_out_error =
        held_out_error(sample, fitting, verdict->folds, workers_for(verdict->folds));
    verdict->baseline_error =
        held_out_error(sample, &(struct fitting){.form = FORM_CONSTANT}, verdict->folds, 1);
    verdict->is_predictive =
        verdict->model.form != FORM_CONSTANT &&
        verdict->held_out_error < PREDICTIVE_PART * verdict->baseline_error - NEGLIGIBLE_ERROR;
}
