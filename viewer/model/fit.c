/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview model fit */
#include <math.h>

#include "viewer/model/json.h"
#include "viewer/model/ranks.h"
#include "viewer/model/study.h"
#include "viewer/report/printer.h"

struct counter_facts {
    struct effect effect;
    double percentage, contribution, spearman;
};

/* The Spearman value is that of the counter as given, whatever the form divides it by. */
static void describe_counters(const struct verdict *verdict, struct counter_facts *facts)
{
    size_t count = verdict->runs.counter_count;
    struct effect sum = {0};
    double *target_ranks = ranks_of(&verdict->runs, PER_RUN, NO_COUNTER);
    for (size_t counter = 0; counter < count; counter++) {
        facts[counter].effect = model_effect(&verdict->model, &verdict->runs, counter);
        double *ranks = ranks_of(&verdict->runs, PER_RUN, counter);
        facts[counter].spearman = spearman(ranks, target_ranks, verdict->runs.count);
        free(ranks);
        sum.coefficient += fabs(facts[counter].effect.coefficient);
        sum.contribution += fabs(facts[counter].effect.contribution);
    }
    free(target_ranks);
    for (struct counter_facts *fact = facts; fact < facts + count; fact++) {
        fact->percentage = 100 * fabs(fact->effect.coefficient) / sum.coefficient;
        fact->contribution = 100 * fabs(fact->effect.contribution) / sum.contribution;
    }
}

static char *term_name(const struct verdict *verdict, const struct term *term)
{
    const char *const *names = verdict->runs.names;
    enum basis basis = verdict->model.basis;
    bool has_counter = term->counter != NO_COUNTER;
    char *name = xstrdup(has_counter       ? names[FIRST_COUNTER + term->counter]
                         : term->power < 0 ? "1"
                         : term->power     ? ""
                                           : "intercept");
    if (term->is_root)
        name = reconcat(name, "sqrt(", name, ")", NULL);
    if (has_counter && basis != PER_RUN)
        name = reconcat(name, name, " / ", names[basis], NULL);
    for (enum input input = INPUT_THREADS; term->is_split && input <= INPUT_PROCESSES; input++)
        if (input_varies(&verdict->runs, input) || verdict->runs.items[0].inputs[input] != 1)
            name = reconcat(name, name, " / ", names[input], NULL);
    if (!term->power)
        return name;
    char *scaled = xasprintf("%s%s%s%s%.0d", name,
                             term->power < 0 ? " / "
                             : has_counter   ? " * "
                                             : "",
                             names[INPUT_FREQUENCY], abs(term->power) > 1 ? "^" : "",
                             abs(term->power) > 1 ? abs(term->power) : 0);
    free(name);
    return scaled;
}

static json_t *verdict_json(const struct verdict *verdict)
{
    const struct runs *runs = &verdict->runs;
    const struct model *model = &verdict->model;
    json_t *terms = json_array(), *counters = json_array(), *forms = json_object();
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++) {
        char *name = term_name(verdict, term);
        json_array_append_new(terms, json_pack("{ss ss? si so}", "term", name, "counter",
                                               term->counter == NO_COUNTER
                                                   ? NULL
                                                   : runs->names[FIRST_COUNTER + term->counter],
                                               "frequency_power", term->power, "coefficient",
                                               json_number(term->coefficient)));
        free(name);
    }
    struct counter_facts facts[MOST_COUNTERS];
    describe_counters(verdict, facts);
    for (size_t index = 0; index < runs->counter_count; index++)
        json_array_append_new(
            counters, json_pack("{ss so so so so}", "counter", runs->names[FIRST_COUNTER + index],
                                "spearman", json_number(facts[index].spearman), "coefficient",
                                json_number(facts[index].effect.coefficient), "percentage",
                                json_number(facts[index].percentage), "contribution",
                                json_number(facts[index].contribution)));
    for (enum form form = 0; form < FORM_AUTO; form++)
        if (!isnan(verdict->inner_errors[form]))
            json_object_set_new(forms, form_names[form], json_number(verdict->inner_errors[form]));
    return json_pack("{ss ss so so so sb sI sI sI sI so so so}", "target", runs->target_name,
                     "form", form_names[model->form], "held_out_error",
                     json_number(verdict->held_out_error), "baseline_error",
                     json_number(verdict->baseline_error), "training_error",
                     json_number(verdict->training_error), "predictive", verdict->is_predictive,
                     "runs", (json_int_t)runs->count, "runs_left_out", (json_int_t)runs->left_out,
                     "groups", (json_int_t)runs->group_count, "folds", (json_int_t)runs->fold_count,
                     "terms", terms, "counters", counters, "inner_errors", forms);
}

static void print_equation(const struct verdict *verdict)
{
    const struct model *model = &verdict->model;
    printf("\n%s =\n", verdict->runs.target_name);
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++) {
        char *name = term_name(verdict, term);
        printf("  %+-13.6g %s\n", term->coefficient, name);
        free(name);
    }
    putchar('\n');
}

static void print_counters(const struct study *study, size_t first, size_t end, enum format format)
{
    static const char *const numbers[] = {"spearman", "coefficient", "percentage", "contribution",
                                          "held_out_error"};
    bool is_text = format == FORMAT_TEXT;
    struct printer printer = {.format = format, .out = stdout};
    if (!is_text)
        printer_add_column(&printer, "target", NULL, NULL, false);
    printer_add_column(&printer, "counter", NULL, NULL, false);
    for (size_t index = 0; index < ARRAY_SIZE(numbers) - is_text; index++)
        printer_add_column(&printer, numbers[index], NULL, NULL, true);
    for (const struct verdict *verdict = study->verdicts + first; verdict < study->verdicts + end;
         verdict++) {
        struct counter_facts facts[MOST_COUNTERS];
        describe_counters(verdict, facts);
        for (size_t index = 0; index < verdict->runs.counter_count; index++) {
            if (!is_text)
                printer_add(&printer, text_value(verdict->runs.target_name));
            printer_add(&printer, text_value(study->counters.items[index]));
            printer_add(&printer, real_value(VALUE_REAL, facts[index].spearman));
            printer_add(&printer, real_value(VALUE_REAL, facts[index].effect.coefficient));
            printer_add(&printer, real_value(VALUE_PERCENT, facts[index].percentage));
            printer_add(&printer, real_value(VALUE_PERCENT, facts[index].contribution));
            if (!is_text)
                printer_add(&printer, real_value(VALUE_PERCENT, verdict->held_out_error));
        }
    }
    printer_finish(&printer);
}

static void print_study(const struct study *study, enum format format)
{
    size_t count = study->targets.count;
    if (format == FORMAT_JSON) {
        json_t *document = count > 1 ? json_array() : verdict_json(study->verdicts);
        for (size_t index = 0; count > 1 && index < count; index++)
            json_array_append_new(document, verdict_json(&study->verdicts[index]));
        json_print(document);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        if (format == FORMAT_TEXT) {
            fputs(index ? "\n" : "", stdout);
            print_verdict(&study->verdicts[index], stdout);
            print_equation(&study->verdicts[index]);
            print_counters(study, index, index + 1, format);
        } else if (!study->verdicts[index].is_predictive) {
            print_verdict(&study->verdicts[index], stderr);
        }
    }
    if (format == FORMAT_CSV)
        print_counters(study, 0, count, format);
}

char *run_fit(const struct arguments *arguments)
{
    struct study study;
    char *error = study_run(&study, arguments, true);
    if (!error)
        print_study(&study, arguments->format);
    study_free(&study);
    return error;
}
