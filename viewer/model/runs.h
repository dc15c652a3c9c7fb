/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The numbers that a model is fitted to, or predicts from. */
#ifndef EARVIEW_MODEL_RUNS_H
#define EARVIEW_MODEL_RUNS_H

#include "viewer/data/dataset.h"

#define MOST_COUNTERS 256
#define MOST_TARGETS 8
#define MOST_FOLDS 64

/* Validation leaves out a fold at a time. A fold has whole groups, and a set a bit for each. */
typedef uint64_t fold_set;
#define ALL_FOLDS UINT64_MAX

static inline bool has_fold(fold_set folds, size_t fold)
{
    return folds >> fold & 1;
}

/* The inputs of a run start with these, and the counters follow. */
enum input {
    INPUT_FREQUENCY,
    INPUT_CYCLES,
    INPUT_DURATION,
    INPUT_THREADS,
    INPUT_PROCESSES,
    FIRST_COUNTER
};

/* It decides how the frequency enters a model. */
enum metric { METRIC_RUNTIME, METRIC_POWER, METRIC_OTHER };

struct run {
    const double *inputs; /* 1 where there is no such column */
    double target;
    size_t record;
    uint8_t fold;
};

struct runs {
    const char *target_name;
    text_list groups;    /* borrowed: the columns in which the runs of a group are alike */
    bool may_lack_group; /* an empty cell there is a value like any other */
    const char *names[FIRST_COUNTER + MOST_COUNTERS]; /* of the inputs; NULL: absent */
    size_t counter_count;
    enum metric metric;
    struct run *items; /* by target, in an order that does not depend on the file's */
    size_t count, group_count, fold_count, left_out;
    double *storage;
};

/* The names and `counter_count` say what to take. Records with an empty cell are left out, with a
   warning. Returns NULL, or a message that the caller frees. Either way, free the runs. */
char *runs_take(struct runs *runs, const struct dataset *data);
void runs_free(struct runs *runs);

static inline size_t input_count(const struct runs *runs)
{
    return FIRST_COUNTER + runs->counter_count;
}

bool input_varies(const struct runs *runs, size_t input);

/* By its name. */
enum metric metric_of(const char *target);

#endif
