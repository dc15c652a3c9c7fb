/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/study.h"

#include <fnmatch.h>

#include "viewer/data/csv_file.h"
#include "viewer/data/number.h"
#include "viewer/model/stored_runs.h"
#include "viewer/report/arguments.h"
#include "viewer/support/text.h"

#define DEFAULT_SPEARMAN 0.5
#define CYCLES_NAMES                                                                               \
    "@(cycles|?(PERF_COUNT_HW_)cpu[-_ ]cycles|?(PAPI_)TOT_CYC|UNHALTED_CORE_CYCLES)"

const char *const form_names[] = {FORM_NAMES};

char *take_threshold(double *threshold, const struct arguments *arguments, enum model_option option)
{
    const char *text = argument_text(arguments, option);
    if (text)
        *threshold = number_from(text, '.');
    if (*threshold >= 0 && *threshold <= 1)
        return NULL;
    return xasprintf("expected a correlation from 0 to 1, not '%s'", text);
}

static char *load(struct study *study, const struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    struct scope_choice scope = {argument_text(arguments, MODEL_PROGRAM),
                                 argument_text(arguments, MODEL_REGION),
                                 argument_text(arguments, MODEL_FUNCTION)};
    study->is_database = db_is_database(path);
    if (study->is_database)
        return load_stored_runs(study, path, scope);
    if (scope.program || scope.region || scope.function)
        return xasprintf(
            "--program, --region and --function choose from a database, and %s is not one", path);
    if (study->targets.count == 0)
        return xstrdup("name the column to predict, with --target COL");
    if (study->counters.count == 0)
        return xstrdup("name the columns to predict from, with --counters A,B,...");
    return csv_file_read(&study->data, path, is_heading, study->targets.items[0]);
}

static char *check_names(const struct study *study)
{
    if (study->counters.count == 0)
        return xasprintf("%s: these runs have no counters in common", study->data.path);
    if (study->counters.count > MOST_COUNTERS || study->targets.count > MOST_TARGETS)
        return xasprintf("a model takes up to %d counters and %d targets", MOST_COUNTERS,
                         MOST_TARGETS);
    if (study->teams.count > 2)
        return xstrdup("--threads takes a column of threads, and may take one of processes too");
    for (size_t index = 0; index < study->counters.count; index++) {
        const char *name = study->counters.items[index];
        if (text_list_find(&study->counters, name) < index)
            return xasprintf("--counters names %s twice", name);
        if (text_list_find(&study->targets, name) != NO_COLUMN)
            return xasprintf("%s is the target, so it cannot be a counter too", name);
    }
    return NULL;
}

static struct runs describe_runs(const struct study *study, const struct arguments *arguments,
                                 const char *target, int metric)
{
    struct runs runs = {
        .target_name = target,
        .groups = study->groups,
        .may_lack_group = study->groups.count && !argument_text(arguments, MODEL_GROUP),
        .names = {argument_text(arguments, MODEL_FREQUENCY), argument_text(arguments, MODEL_CYCLES),
                  argument_text(arguments, MODEL_DURATION),
                  study->teams.count > 0 ? study->teams.items[0] : NULL,
                  study->teams.count > 1 ? study->teams.items[1] : NULL},
        .counter_count = study->counters.count,
        .metric = metric < 0 ? metric_of(target) : (enum metric)metric};
    for (size_t counter = 0; counter < runs.counter_count; counter++) {
        const char *name = runs.names[FIRST_COUNTER + counter] = study->counters.items[counter];
        if (!runs.names[INPUT_CYCLES] &&
            fnmatch(CYCLES_NAMES, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            runs.names[INPUT_CYCLES] = name;
    }
    if (study->is_database)
        name_stored_inputs(&runs, &study->data);
    /* What is to be predicted must not reach the model as a divisor. */
    for (enum input input = 0; input < FIRST_COUNTER; input++)
        if (runs.names[input] && is_same_name(runs.names[input], target))
            runs.names[input] = NULL;
    return runs;
}

static char *take_fitting(struct fitting *fitting, int *metric, const struct arguments *arguments)
{
    const char *form_name = argument_text(arguments, MODEL_FORM);
    const char *metric_name = argument_text(arguments, MODEL_METRIC);
    int form = FORM_AUTO;
    char *error = take_threshold(&fitting->least_spearman, arguments, MODEL_SPEARMAN);
    if (!error && form_name)
        error = parse_choice(&form, "form", FORM_CHOICES, form_name);
    if (!error && metric_name)
        error = parse_choice(metric, "metric", "runtime power other", metric_name);
    fitting->form = (enum form)form;
    if (!error && form_is_signed(fitting->form) && !fitting->may_be_negative)
        error = xstrdup("negative coefficients cannot be ranked or cut; choose another form");
    return error;
}

char *study_run(struct study *study, const struct arguments *arguments, bool may_be_negative)
{
    *study = (struct study){.targets = argument_list(arguments, MODEL_TARGET),
                            .counters = argument_list(arguments, MODEL_COUNTERS),
                            .groups = argument_list(arguments, MODEL_GROUP),
                            .teams = argument_list(arguments, MODEL_THREADS)};
    study->verdicts = XCNEWVEC(struct verdict, MOST_TARGETS);
    struct fitting fitting = {FORM_AUTO, may_be_negative, DEFAULT_SPEARMAN};
    int metric = -1;
    char *error = take_fitting(&fitting, &metric, arguments);
    error = error ? error : load(study, arguments);
    error = error ? error : check_names(study);
    for (size_t index = 0; index < study->targets.count && !error; index++) {
        struct runs *runs = &study->verdicts[index].runs;
        *runs = describe_runs(study, arguments, study->targets.items[index], metric);
        error = runs_take(runs, &study->data);
        if (!error && form_obstacle(fitting.form, runs))
            error = xasprintf("the %s form needs %s", form_names[fitting.form],
                              form_obstacle(fitting.form, runs));
        if (!error)
            validate(&study->verdicts[index], &fitting);
    }
    return error;
}

void study_free(struct study *study)
{
    for (size_t index = 0; index < MOST_TARGETS; index++)
        runs_free(&study->verdicts[index].runs);
    free(study->verdicts);
    text_list_free(&study->targets);
    text_list_free(&study->counters);
    text_list_free(&study->groups);
    text_list_free(&study->teams);
    dataset_free(&study->data);
}

void print_verdict(const struct verdict *verdict, FILE *out)
{
    const struct runs *runs = &verdict->runs;
    fprintf(out,
            "%s: %s form, %zu runs in %zu groups; held-out error %.2f%% (a constant: %.2f%%)\n",
            runs->target_name, form_names[verdict->model.form], runs->count, runs->group_count,
            verdict->held_out_error, verdict->baseline_error);
    if (!verdict->is_predictive)
        fprintf(
            out,
            "No predictive power: these counters predict %s little or no better than a constant.\n",
            runs->target_name);
}
