/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/configurations.h"

#include <math.h>

/* A column of both tables, in which every number is above 0. */
struct parameter {
    double *known, *wanted;
};
typedef LIST(struct parameter) parameter_list;

/* NULL if the column has text, or `must_be_positive` and some cell is not. */
static double *numbers_of(const struct dataset *data, size_t column, bool must_be_positive)
{
    double *numbers = XCNEWVEC(double, data->records.count);
    char *error = dataset_numbers(data, column, numbers);
    bool is_usable = !error;
    free(error);
    for (size_t record = 0; record < data->records.count && must_be_positive; record++)
        is_usable &= numbers[record] > 0;
    if (is_usable)
        return numbers;
    free(numbers);
    return NULL;
}

bool *find_outside(const struct dataset *data, const struct dataset *wanted)
{
    bool *is_outside = XCNEWVEC(bool, wanted->records.count);
    for (size_t column = 0; column < wanted->names.count; column++) {
        size_t shared = dataset_find(data, wanted->names.items[column]);
        double *known = shared == NO_COLUMN ? NULL : numbers_of(data, shared, false);
        double *asked = numbers_of(wanted, column, false), least = NAN, most = NAN;
        for (size_t record = 0; known && record < data->records.count; record++) {
            least = fmin(least, known[record]);
            most = fmax(most, known[record]);
        }
        for (size_t record = 0; asked && record < wanted->records.count; record++)
            is_outside[record] |= asked[record] < least || asked[record] > most;
        free(known);
        free(asked);
    }
    return is_outside;
}

static parameter_list find_parameters(const struct runs *runs, const struct dataset *data,
                                      const struct dataset *wanted)
{
    parameter_list list = {0};
    for (size_t column = 0; column < wanted->names.count && list.count < MOST_COUNTERS; column++) {
        size_t known = dataset_find(data, wanted->names.items[column]);
        if (known == NO_COLUMN || is_same_name(wanted->names.items[column], runs->target_name))
            continue;
        struct parameter parameter = {numbers_of(data, known, true),
                                      numbers_of(wanted, column, true)};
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
    struct products products = products_new(parameters->count + 1);
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        double *logs = products_next_run(&products);
        logs[0] = 1;
        for (size_t index = 0; index < parameters->count; index++)
            logs[index + 1] = log(parameters->items[index].known[run->record]);
        logs[products.terms] = log(run->inputs[input] + shift);
    }
    products_finish(&products);
    nnls_solve(&products, (struct constraints){.may_be_negative = true, .prunes = true}, exponents);
    products_free(&products);
    for (size_t record = 0; record < count; record++) {
        numbers[record] = exp(exponents[0]);
        for (size_t index = 0; index < parameters->count; index++)
            numbers[record] *= pow(parameters->items[index].wanted[record], exponents[index + 1]);
        numbers[record] = fmax(numbers[record] - shift, fmin(least, 0));
    }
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
        if (!model_uses(&verdict->model, input))
            continue;
        size_t column = runs->names[input] ? dataset_find(wanted, runs->names[input]) : NO_COLUMN;
        bool varies = input_varies(runs, input);
        /* Nothing else tells how many threads the user has in mind. */
        bool is_choice = input == INPUT_THREADS || input == INPUT_PROCESSES;
        *is_inferred |= column == NO_COLUMN && varies;
        if (column != NO_COLUMN)
            error = dataset_numbers(wanted, column, predictions);
        else if (varies && is_choice)
            error = xasprintf("%s: give %s too", wanted->path, runs->names[input]);
        else if (varies && parameters.count > 0)
            infer(runs, input, &parameters, predictions, count);
        else if (varies)
            error = xasprintf("%s: give %s, or a parameter of the runs with values above 0",
                              wanted->path, runs->names[input]);
        for (size_t record = 0; record < count; record++)
            inputs[record * width + input] =
                column == NO_COLUMN && !varies ? runs->items[0].inputs[input] : predictions[record];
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
