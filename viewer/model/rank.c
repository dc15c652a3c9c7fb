/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview model rank */
#include <math.h>
#include <string.h>

#include "viewer/data/csv_file.h"
#include "viewer/db/database.h"
#include "viewer/model/json.h"
#include "viewer/model/ranking.h"
#include "viewer/model/ranks.h"
#include "viewer/model/study.h"
#include "viewer/report/arguments.h"
#include "viewer/report/printer.h"
#include "viewer/support/text.h"

#define DEFAULT_PRUNE 0.8

/* Only of the counters that some model has. */
static void correlate(struct ranking *ranking, const struct verdict *verdict)
{
    const struct runs *runs = &verdict->runs;
    double *ranks[MOST_COUNTERS] = {0};
    for (size_t a = 0; a < runs->counter_count; a++) {
        for (size_t model = 0; model < MOST_TARGETS && !ranks[a]; model++)
            if (ranking->shares[model][a] > 0)
                ranks[a] = ranks_of(runs, verdict->model.basis, a);
        for (size_t b = 0; ranks[a] && b < a; b++)
            if (ranks[b])
                ranking->correlations[a][b] = ranking->correlations[b][a] =
                    spearman(ranks[a], ranks[b], runs->count);
    }
    for (size_t counter = 0; counter < runs->counter_count; counter++)
        free(ranks[counter]);
}

/* A rare event has a large coefficient, however little it costs in all. */
static void warn_of_rare_leader(const struct verdict *verdict)
{
    const struct runs *runs = &verdict->runs;
    struct effect steepest = {0}, costliest = {0};
    size_t leader = 0, rival = 0;
    for (size_t counter = 0; counter < runs->counter_count; counter++) {
        struct effect effect = model_effect(&verdict->model, runs, counter);
        if (effect.coefficient > steepest.coefficient) {
            steepest = effect;
            leader = counter;
        }
        if (effect.contribution > costliest.contribution) {
            costliest = effect;
            rival = counter;
        }
    }
    if (costliest.contribution > 2 * steepest.contribution)
        printf("%s leads by its coefficient, but %s costs %.1f times as much in these runs; "
               "--by contribution ranks by that.\n",
               runs->names[FIRST_COUNTER + leader], runs->names[FIRST_COUNTER + rival],
               costliest.contribution / steepest.contribution);
}

/* A model that predicts nothing ranks nothing. */
static char *rank_runs(struct ranking *ranking, const struct arguments *arguments, json_t *models)
{
    const char *by = argument_text(arguments, MODEL_BY);
    int by_contribution = 0;
    char *error =
        by ? parse_choice(&by_contribution, "share", "coefficient contribution", by) : NULL;
    if (error)
        return error;
    struct study study;
    error = study_run(&study, arguments, false);
    const struct verdict *first = NULL;
    for (size_t model = 0; model < study.targets.count && !error; model++) {
        const struct verdict *verdict = &study.verdicts[model];
        if (arguments->format == FORMAT_TEXT || !verdict->is_predictive)
            print_verdict(verdict, arguments->format == FORMAT_TEXT ? stdout : stderr);
        if (arguments->format == FORMAT_TEXT && verdict->is_predictive && !by_contribution)
            warn_of_rare_leader(verdict);
        json_array_append_new(models,
                              json_pack("{ss so sb}", "form", form_names[verdict->model.form],
                                        "held_out_error", json_number(verdict->held_out_error),
                                        "predictive", verdict->is_predictive));
        first = first || !verdict->is_predictive ? first : verdict;
        for (size_t counter = 0; verdict->is_predictive && counter < study.counters.count;
             counter++) {
            struct effect effect = model_effect(&verdict->model, &verdict->runs, counter);
            ranking->shares[model][counter] =
                by_contribution ? fabs(effect.contribution) : effect.coefficient;
        }
    }
    if (first)
        correlate(ranking, first);
    ranking->models = study.targets;
    ranking->counters = study.counters;
    study.targets = study.counters = (text_list){0};
    study_free(&study);
    return error;
}

/* Adds the name if it is new. */
static size_t place_of(text_list *names, const char *name)
{
    if (text_list_find(names, name) == NO_COLUMN)
        LIST_ADD(*names, xstrdup(name));
    return text_list_find(names, name);
}

/* Rows of two names and a number: model,counter,percentage or counter,other,spearman. */
static char *read_given(struct ranking *ranking, const char *path, bool has_shares)
{
    static const char *const headings[][3] = {{"counter", "other", "spearman"},
                                              {"model", "counter", "percentage"}};
    struct dataset data;
    size_t columns[3] = {0};
    char *error = csv_file_read(&data, path, is_heading, "counter");
    for (size_t index = 0; index < 3 && !error; index++)
        error = dataset_require(&data, headings[has_shares][index], &columns[index]);
    if (error && has_shares)
        error = reconcat(error, error, ". To rank from runs, give --target", NULL);
    for (size_t row = 0; row < data.records.count && !error; row++) {
        const char **cell = &data.records.items[row].cells[columns[2]];
        size_t length = strlen(*cell);
        if (has_shares && length > 0 && (*cell)[length - 1] == '%')
            *cell = dataset_keep(&data, *cell, length - 1);
    }
    double *numbers = XCNEWVEC(double, data.records.count);
    error = error ? error : dataset_numbers(&data, columns[2], numbers);
    for (size_t row = 0; row < data.records.count && !error; row++) {
        size_t a = place_of(has_shares ? &ranking->models : &ranking->counters,
                            dataset_cell(&data, row, columns[0]));
        size_t b = place_of(&ranking->counters, dataset_cell(&data, row, columns[1]));
        if (ranking->models.count > MOST_TARGETS || ranking->counters.count > MOST_COUNTERS)
            error = xasprintf("%s: up to %d models and %d counters can be ranked", path,
                              MOST_TARGETS, MOST_COUNTERS);
        else if (!(has_shares ? numbers[row] >= 0 : fabs(numbers[row]) <= 1))
            error = dataset_blame(&data, row, columns[2], "is out of range");
        else if (has_shares)
            ranking->shares[a][b] = numbers[row];
        else
            ranking->correlations[a][b] = ranking->correlations[b][a] = numbers[row];
    }
    free(numbers);
    dataset_free(&data);
    return error;
}

static const char *standing_of(const struct ranking *ranking, size_t counter)
{
    return ranking->pruned_by[counter] != NO_COUNTER ? "pruned"
           : ranking->leads[counter]                 ? "final"
                                                     : "secondary";
}

static void print_json(const struct ranking *ranking, json_t *models)
{
    char *const *names = ranking->counters.items;
    for (size_t model = 0; model < ranking->models.count; model++) {
        json_t *shares = json_object();
        bool is_taken[MOST_COUNTERS] = {0};
        for (size_t counter; (counter = ranking_next(ranking, model, is_taken)) != NO_COUNTER;)
            json_object_set_new(shares, names[counter],
                                json_number(ranking->shares[model][counter]));
        if (model == json_array_size(models))
            json_array_append_new(models, json_object());
        json_object_update_new(
            json_array_get(models, model),
            json_pack("{ss so}", "target", ranking->models.items[model], "percentages", shares));
    }
    json_t *merged = json_array(), *final = json_array(), *counters = json_array();
    for (size_t index = 0; index < ranking->merged_count; index++) {
        size_t counter = ranking->merged[index], rival = ranking->pruned_by[counter];
        bool is_pruned = rival != NO_COUNTER;
        json_array_append_new(merged, json_string(names[counter]));
        if (ranking_is_final(ranking, counter))
            json_array_append_new(final, json_string(names[counter]));
        json_array_append_new(
            counters,
            json_pack("{ss ss ss? so ss}", "counter", names[counter], "standing",
                      standing_of(ranking, counter), "pruned_by", is_pruned ? names[rival] : NULL,
                      "spearman",
                      json_number(is_pruned ? ranking->correlations[rival][counter] : NAN),
                      "recommendation", recommendation_for(names[counter])));
    }
    json_print(json_pack("{sO so so so}", "models", models, "merged", merged, "final", final,
                         "counters", counters));
}

static void print_table(const struct ranking *ranking, enum format format)
{
    char *const *names = ranking->counters.items;
    struct printer printer = {.format = format, .out = stdout};
    printer_add_column(&printer, "counter", NULL, NULL, false);
    for (size_t model = 0; model < ranking->models.count; model++)
        printer_add_column(&printer, ranking->models.items[model], NULL, "modelled", true);
    printer_add_column(&printer, "standing", NULL, NULL, false);
    printer_add_column(&printer, "pruned_by", NULL, NULL, false);
    printer_add_column(&printer, "spearman", NULL, NULL, true);
    if (format != FORMAT_TEXT)
        printer_add_column(&printer, "recommendation", NULL, NULL, false);
    for (size_t index = 0; index < ranking->merged_count; index++) {
        size_t counter = ranking->merged[index], rival = ranking->pruned_by[counter];
        bool is_pruned = rival != NO_COUNTER;
        printer_add(&printer, text_value(names[counter]));
        for (size_t model = 0; model < ranking->models.count; model++)
            printer_add(&printer, real_value(VALUE_PERCENT, ranking->shares[model][counter]));
        printer_add(&printer, text_value(standing_of(ranking, counter)));
        printer_add(&printer, text_value(is_pruned ? names[rival] : NULL));
        printer_add(&printer, real_value(VALUE_REAL,
                                         is_pruned ? ranking->correlations[rival][counter] : NAN));
        if (format != FORMAT_TEXT)
            printer_add(&printer, text_value(recommendation_for(names[counter])));
    }
    printer_finish(&printer);
}

static void print_advice(const struct ranking *ranking)
{
    puts(ranking->merged_count ? "\nFinal counters:" : "No counter can be ranked.");
    for (size_t index = 0, place = 0; index < ranking->merged_count; index++) {
        const char *name = ranking->counters.items[ranking->merged[index]];
        if (ranking_is_final(ranking, ranking->merged[index]))
            printf("%3zu %s. Try: %s.\n", ++place, name, recommendation_for(name));
    }
}

char *run_rank(const struct arguments *arguments)
{
    struct ranking *ranking = XCNEW(struct ranking);
    json_t *models = json_array();
    const char *correlations = argument_text(arguments, MODEL_CORRELATIONS);
    double prune_at = DEFAULT_PRUNE;
    char *error = take_threshold(&prune_at, arguments, MODEL_PRUNE);
    if (!error)
        error = argument_text(arguments, MODEL_TARGET) || db_is_database(arguments->operands[0])
                    ? rank_runs(ranking, arguments, models)
                    : read_given(ranking, arguments->operands[0], true);
    if (!error && correlations)
        error = read_given(ranking, correlations, false);
    if (!error) {
        ranking_find(ranking, prune_at);
        if (arguments->format == FORMAT_JSON)
            print_json(ranking, models);
        else
            print_table(ranking, arguments->format);
        if (arguments->format == FORMAT_TEXT)
            print_advice(ranking);
    }
    json_decref(models);
    text_list_free(&ranking->models);
    text_list_free(&ranking->counters);
    free(ranking);
    return error;
}
