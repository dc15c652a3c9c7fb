/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/model.h"

#include <math.h>

#include <gsl/gsl_math.h>

/* Powers of the frequency, from 0. */
struct powers {
    size_t count;
    int items[4];
};

/* By metric. A cycle takes 1/f. Dynamic power goes with f times the square of the voltage, which is
   flat at low frequencies and then climbs ever faster; so do leakage and an event's energy. */
static const struct powers published_powers[] = {{2, {0, -1}}, {2, {0, 3}}, {3, {0, -1, 3}}};
static const struct powers base_powers[] = {{2, {0, -1}}, {4, {0, 1, 3, 6}}, {4, {0, -1, 1, 3}}};
static const struct powers counter_powers[] = {{2, {0, -1}}, {3, {0, 2, 4}}, {4, {0, -1, 1, 2}}};
static const struct powers no_powers = {1, {0}};

const char *form_obstacle(enum form form, const struct runs *runs)
{
    if (form == FORM_PUBLISHED && !runs->names[INPUT_CYCLES])
        return "a column of cycles; name one with --cycles";
    if (form == FORM_SCALED && !input_varies(runs, INPUT_FREQUENCY))
        return "runs at several frequencies; name their column with --frequency";
    if (form == FORM_RATES && runs->metric == METRIC_RUNTIME)
        return "a target that is not a time";
    if (form == FORM_RATES && !runs->names[INPUT_CYCLES] && !runs->names[INPUT_DURATION])
        return "a column of seconds or cycles; name one with --duration or --cycles";
    return NULL;
}

enum basis form_basis(enum form form, const struct runs *runs)
{
    if (form == FORM_RATES && runs->names[INPUT_DURATION])
        return PER_SECOND;
    return form == FORM_PUBLISHED || form == FORM_RATES ? PER_CYCLE : PER_RUN;
}

static void add_terms(term_list *terms, struct term term, const struct powers *powers)
{
    for (size_t index = 0; index < powers->count; index++) {
        LIST_ADD(*terms, term);
        terms->items[terms->count - 1].power += powers->items[index];
    }
}

/* What threads do side by side costs its count over their number; what they queue for, its whole
   count. The fit finds which. */
term_list form_terms(enum form form, const struct runs *runs)
{
    enum basis basis = form_basis(form, runs);
    bool varies = input_varies(runs, INPUT_FREQUENCY), is_rich = varies && form >= FORM_SCALED;
    bool splits = basis == PER_RUN &&
                  (input_varies(runs, INPUT_THREADS) || input_varies(runs, INPUT_PROCESSES));
    term_list terms = {0};
    add_terms(&terms, (struct term){.counter = NO_COUNTER},
              !varies ? &no_powers : &(is_rich ? base_powers : published_powers)[runs->metric]);
    /* Counts per cycle times the frequency are counts per second. */
    int shift = is_rich && basis == PER_CYCLE;
    for (size_t counter = 0; counter < runs->counter_count; counter++)
        for (int split = splits; split >= 0; split--)
            add_terms(&terms, (struct term){.counter = counter, .power = shift, .is_split = split},
                      is_rich ? &counter_powers[runs->metric] : &no_powers);
    for (size_t counter = 0; form == FORM_CURVED && counter < runs->counter_count; counter++)
        LIST_ADD(terms, (struct term){.counter = counter, .is_split = splits, .is_root = true});
    return terms;
}

static double factor_of(const struct term *term, const double *inputs)
{
    double factor = term->power ? gsl_pow_int(inputs[INPUT_FREQUENCY], term->power) : 1;
    return term->is_split ? factor / (inputs[INPUT_THREADS] * inputs[INPUT_PROCESSES]) : factor;
}

double term_value(enum basis basis, const struct term *term, const double *inputs)
{
    double rate = term->counter == NO_COUNTER ? 1 : rate_of(basis, inputs, term->counter);
    return factor_of(term, inputs) * (term->is_root ? copysign(sqrt(fabs(rate)), rate) : rate);
}

double model_predict(const struct model *model, const double *inputs)
{
    double sum = 0;
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++)
        sum += term->coefficient * term_value(model->basis, term, inputs);
    return sum;
}

bool model_uses(const struct model *model, size_t input)
{
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++) {
        bool has_counter = term->counter != NO_COUNTER;
        if ((input == INPUT_FREQUENCY && term->power) ||
            ((input == INPUT_THREADS || input == INPUT_PROCESSES) && term->is_split) ||
            (has_counter && (input == FIRST_COUNTER + term->counter || (int)input == model->basis)))
            return true;
    }
    return false;
}

/* A root's coefficient is that of the straight term that adds as much. */
struct effect model_effect(const struct model *model, const struct runs *runs, size_t counter)
{
    struct effect effect = {0};
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++) {
        if (term->counter != counter)
            continue;
        double factors = 0, values = 0, straight_values = 0;
        for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
            double factor = factor_of(term, run->inputs);
            factors += factor;
            values += term_value(model->basis, term, run->inputs);
            straight_values += factor * rate_of(model->basis, run->inputs, counter);
        }
        double part = term->coefficient / (double)runs->count;
        effect.coefficient += part * factors * (term->is_root ? values / straight_values : 1);
        effect.contribution += part * values;
    }
    return effect;
}
