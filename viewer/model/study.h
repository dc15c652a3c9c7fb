/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the model commands share: their options, and a validated model of each target. */
#ifndef EARVIEW_MODEL_STUDY_H
#define EARVIEW_MODEL_STUDY_H

#include "viewer/report/subcommand.h"
#include "viewer/model/validation.h"

enum model_option {
    MODEL_TARGET,
    MODEL_COUNTERS,
    MODEL_GROUP,
    MODEL_FREQUENCY,
    MODEL_CYCLES,
    MODEL_DURATION,
    MODEL_THREADS,
    MODEL_FORM,
    MODEL_METRIC,
    MODEL_SPEARMAN,
    MODEL_PROGRAM,
    MODEL_REGION,
    MODEL_FUNCTION,
    MODEL_BY,
    MODEL_PRUNE,
    MODEL_CORRELATIONS,
    MODEL_AT,
    MODEL_ON,
    MODEL_CUT,
    MODEL_PROPAGATE,
    MODEL_OPTION_COUNT
};

struct study {
    struct dataset data;
    bool is_database;
    text_list targets, counters, groups, teams;
    struct verdict *verdicts; /* one for each target */
};

/* The functions that return text return NULL, or a message that the caller frees. */

/* Whatever it returns, free the study. */
char *study_run(struct study *study, const struct arguments *arguments, bool may_be_negative);
void study_free(struct study *study);

/* Leaves `threshold` alone if the option is not given. */
char *take_threshold(double *threshold, const struct arguments *arguments,
                     enum model_option option);

/* The form, its held-out error, and plainly whether it predicts anything. */
void print_verdict(const struct verdict *verdict, FILE *out);

extern const char *const form_names[];

char *run_fit(const struct arguments *arguments);
char *run_rank(const struct arguments *arguments);
char *run_predict(const struct arguments *arguments);

#endif
