/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/configurations.h"

#include <math.h>

#include "viewer/model/nnls.h"

/* A column of both tables, in which every number is above 0. */
struct parameter {
    double *known, *wanted;
};
typedef LIST(struct parameter) parameter_list;

static double *positive_numbers(const struct dataset *data, size_t column)
{
    double *numbers = XCNEWVEC(double, data->records.count);
    char *error = dataset_numbers(data, column, numbers);
    bool is_usable = !error;
    free(error);
    for (size_t record = 0; record < data->records.count; record++)
        is_usable &= numbers[record] > 0;
    if (is_usable)
        return numbers;
    free(numbers);
    return NULL;
}

static parameter_list find_parameters(const struct runs *runs, const struct dataset *data,
                                      const struct dataset *wanted)
{
    parameter_list list = {0};
    for (size_t column = 0; column < wanted->names.count && list.count < MOST_COUNTERS; column++) {
        size_t known = dataset_find(data, wanted->names.items[column]);
        if (known == NO_COLUMN || is_same_name(wanted->names.items[column], runs->target_name))
            continue;
        struct parameter parameter = {positive_numbers(data, known),
                                      positive_numbers(wanted, column)};
        if (parameter.known && parameter.wanted) {
            LIST_ADD(list, parameter);
        } else {
            free(parameter.known);
            free(parameter.wanted);
        }
    }
    return list;
}

/* Counts can be 0, so they are shifted by a little before their logarithm is taken. */
static void infer(const struct runs *runs, size_t input, const parameter_list *parameters,
                  double *numbers, size_t count)
{
    double least = INFINITY, most = 0, exponents[MOST_COUNTERS + 1];
    for (size_t run = 0; run < runs->count; run++) {
        least = fmin(least, runs->items[run].inputs[input]);
        most = fmax(most, runs->items[run].inputs[input]);
    }
    double shift = least > 0 ? 0 : fmax(most * 1e-3, 1e-30) - least;
    gsl_matrix *logs = gsl_matrix_alloc(parameters->count + 2, runs->count);
    for (size_t run = 0; run < runs->count; run++) {
        gsl_matrix_set(logs, 0, run, 1);
        for (size_t index = 0; index < parameters->count; index++)
            gsl_matrix_set(logs, index + 1, run,
                           log(parameters->items[index].known[runs->items[run].record]));
        gsl_matrix_set(logs, parameters->count + 1, run,
                       log(runs->items[run].inputs[input] + shift));
    }
    nnls_solve(logs, parameters->count + 1, true, exponents);
    gsl_matrix_free(logs);
    for (size_t record = 0; record < count; record++) {
        numbers[record] = exp(exponents[0]);
        for (size_t index = 0; index < parameters->count; index++)
            numbers[record] *= pow(parameters->items[index].wanted[record], exponents[index + 1]);
        numbers[record] = fmax(numbers[record] - shift, fmin(least, 0));
    }
}

static bool is_used(const struct model *model, size_t input)
{
    for (const struct term *term = model->terms; term < model->terms + model->term_count; term++) {
        bool has_counter = term->counter != NO_COUNTER;
        if ((input == INPUT_FREQUENCY && term->power) ||
            (has_counter && input == FIRST_COUNTER + term->counter) ||
            (has_counter && (int)input == model->basis))
            return true;
    }
    return false;
}

char *predict_configurations(const struct verdict *verdict, const struct dataset *data,
                             const struct dataset *wanted, double *predictions, bool *is_inferred)
{
    const struct runs *runs = &verdict->runs;
    size_t count = wanted->records.count, width = input_count(runs);
    parameter_list parameters = find_parameters(runs, data, wanted);
    double *inputs = XCNEWVEC(double, count *width);
    char *error = NULL;
    for (size_t input = 0; input < width && !error; input++) {
        if (!is_used(&verdict->model, input))
            continue;
        size_t column = dataset_find(wanted, runs->names[input]);
        *is_inferred |= column == NO_COLUMN;
        if (column != NO_COLUMN)
            error = dataset_numbers(wanted, column, predictions);
        else if (parameters.count > 0)
            infer(runs, input, &parameters, predictions, count);
        else
            error = xasprintf("%s: give %s, or a parameter of the runs with values above 0",
                              wanted->path, runs->names[input]);
        for (size_t record = 0; record < count; record++)
            inputs[record * width + input] = predictions[record];
    }
    for (size_t record = 0; record < count; record++)
        predictions[record] = model_predict(&verdict->model, inputs + record * width);
    for (size_t index = 0; index < parameters.count; index++) {
        free(parameters.items[index].known);
        free(parameters.items[index].wanted);
    }
    free(parameters.items);
    free(inputs);
    return error;
}
