/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/model.h"

#include <math.h>

#include <gsl/gsl_math.h>

#include "viewer/model/nnls.h"
#include "viewer/model/screening.h"

/* Powers of the frequency, from 0. */
struct powers {
    size_t count;
    int items[MOST_POWERS];
};

/* By metric. A cycle takes 1/f. Dynamic power goes with f times the square of the voltage, which is
   flat at low frequencies and then climbs ever faster; so do leakage and an event's energy. */
static const struct powers published_powers[] = {{2, {0, -1}}, {2, {0, 3}}, {3, {0, -1, 3}}};
static const struct powers base_powers[] = {{2, {0, -1}}, {4, {0, 1, 3, 6}}, {4, {0, -1, 1, 3}}};
static const struct powers counter_powers[] = {{2, {0, -1}}, {3, {0, 2, 4}}, {4, {0, -1, 1, 2}}};
static const struct powers no_powers = {1, {0}};

double rate_of(enum basis basis, const double *inputs, size_t counter)
{
    double count = inputs[FIRST_COUNTER + counter];
    return basis == PER_RUN ? count : count / inputs[basis];
}

static double frequency_factor(const struct term *term, const double *inputs)
{
    return term->power ? gsl_pow_int(inputs[INPUT_FREQUENCY], term->power) : 1;
}

static double term_value(const struct model *model, const struct term *term, const double *inputs)
{
    return frequency_factor(term, inputs) *
           (term->counter == NO_COUNTER ? 1 : rate_of(model->basis, inputs, term->counter));
}

double model_predict(const struct model *model, const double *inputs)
{
    double sum = 0;
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++)
        sum += term->coefficient * term_value(model, term, inputs);
    return sum;
}

struct effect model_effect(const struct model *model, const struct runs *runs, size_t counter)
{
    struct effect effect = {0};
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++)
        for (size_t run = 0; term->counter == counter && run < runs->count; run++) {
            const double *inputs = runs->items[run].inputs;
            double part = term->coefficient / (double)runs->count;
            effect.coefficient += part * frequency_factor(term, inputs);
            effect.contribution += part * term_value(model, term, inputs);
        }
    return effect;
}

static bool has_several_frequencies(struct sample sample)
{
    for (size_t run = 1; sample.all->names[INPUT_FREQUENCY] && run < sample.count; run++)
        if (sample.items[run].inputs[INPUT_FREQUENCY] != sample.items[0].inputs[INPUT_FREQUENCY])
            return true;
    return false;
}

const char *form_obstacle(enum form form, const struct runs *runs)
{
    if (form == FORM_PUBLISHED && !runs->names[INPUT_CYCLES])
        return "a column of cycles; name one with --cycles";
    if (form == FORM_SCALED &&
        !has_several_frequencies((struct sample){runs, runs->items, runs->count}))
        return "runs at several frequencies; name their column with --frequency";
    if (form == FORM_RATES && runs->metric == METRIC_RUNTIME)
        return "a target that is not a time";
    if (form == FORM_RATES && !runs->names[INPUT_CYCLES] && !runs->names[INPUT_DURATION])
        return "a column of seconds or cycles; name one with --duration or --cycles";
    return NULL;
}

static void add_terms(struct model *model, size_t counter, const struct powers *powers, int shift)
{
    for (size_t index = 0; index < powers->count; index++)
        model->terms[model->term_count++] = (struct term){counter, powers->items[index] + shift, 0};
}

static void lay_out(struct model *model, struct sample sample, const struct fitting *fitting)
{
    const struct runs *all = sample.all;
    enum form form = model->form;
    bool varies = has_several_frequencies(sample), is_rich = varies && form >= FORM_SCALED;
    if (form == FORM_PUBLISHED || form == FORM_RATES)
        model->basis = form == FORM_RATES && all->names[INPUT_DURATION] ? PER_SECOND : PER_CYCLE;
    else if (all->names[INPUT_THREADS])
        model->basis = PER_THREAD;
    add_terms(model, NO_COUNTER,
              !varies ? &no_powers : &(is_rich ? base_powers : published_powers)[all->metric], 0);

    uint64_t chosen = form == FORM_PUBLISHED ? screen_counters(sample, fitting->least_spearman)
                                             : varying_counters(sample, model->basis);
    /* Counts per cycle times the frequency are counts per second. */
    int shift = is_rich && model->basis == PER_CYCLE;
    for (size_t counter = 0; counter < all->counter_count; counter++)
        if (chosen >> counter & 1)
            add_terms(model, counter, is_rich ? &counter_powers[all->metric] : &no_powers, shift);
}

/* The constant of least percentage error: a weighted median. Runs are in order of their targets. */
static double best_constant(struct sample sample)
{
    double balance = 0;
    for (size_t run = 0; run < sample.count; run++)
        balance += 0.5 / fabs(sample.items[run].target);
    size_t run = 0;
    while (run + 1 < sample.count && (balance -= 1 / fabs(sample.items[run].target)) > 0)
        run++;
    return sample.items[run].target;
}

void model_fit(struct model *model, struct sample sample, const struct fitting *fitting)
{
    model->form = fitting->form;
    model->basis = PER_RUN;
    model->term_count = 0;
    if (model->form == FORM_CONSTANT) {
        model->terms[model->term_count++] = (struct term){NO_COUNTER, 0, best_constant(sample)};
        return;
    }
    lay_out(model, sample, fitting);

    /* Our own forms minimize the relative error, by which all are judged. */
    size_t count = model->term_count;
    bool is_published = model->form == FORM_PUBLISHED;
    gsl_matrix *values = gsl_matrix_alloc(count + 1, sample.count);
    for (size_t index = 0; index < sample.count; index++) {
        const struct run *run = &sample.items[index];
        double weight = is_published ? 1 : 1 / fabs(run->target);
        for (size_t term = 0; term < count; term++)
            gsl_matrix_set(values, term, index,
                           weight * term_value(model, &model->terms[term], run->inputs));
        gsl_matrix_set(values, count, index, weight * run->target);
    }
    double coefficients[ARRAY_SIZE(model->terms)];
    nnls_solve(values, model->form == FORM_SIGNED ? count : 1, !is_published, coefficients);
    gsl_matrix_free(values);

    model->term_count = 0;
    for (size_t term = 0; term < count; term++) {
        model->terms[term].coefficient = coefficients[term];
        if (coefficients[term] != 0)
            model->terms[model->term_count++] = model->terms[term];
    }
}
