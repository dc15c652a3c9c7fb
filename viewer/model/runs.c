/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/runs.h"

#include <err.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "viewer/support/numbering.h"

#define FEWEST_RUNS 8
#define FEWEST_GROUPS 3
/* Beyond these, squares leave the range of a double. */
#define LARGEST 1e30
#define SMALLEST 1e-30

enum metric metric_of(const char *target)
{
    if (fnmatch("@(*power*|*watt*|*_w)", target, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        return METRIC_POWER;
    bool is_time = fnmatch("@(*time*|*second*|*duration*|*_?([mun])s)", target,
                           FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    return is_time ? METRIC_RUNTIME : METRIC_OTHER;
}

/* The target is the input after the last. */
static const char *find_fault(const struct runs *runs, size_t input, double number)
{
    if (fabs(number) > LARGEST || (number != 0 && fabs(number) < SMALLEST))
        return "is beyond the range of 1e-30 to 1e30";
    if (input == input_count(runs) && number == 0)
        return "has no percentage error; remove the run, or leave the cell empty";
    return input < FIRST_COUNTER && number <= 0 ? "must be above 0" : NULL;
}

static char *take_column(struct runs *runs, const struct dataset *data, size_t input,
                         const char **lacks)
{
    size_t width = input_count(runs) + 1, column = 0, filled = 0;
    const char *name = input + 1 == width ? runs->target_name : runs->names[input];
    double *numbers = XCNEWVEC(double, data->records.count);
    char *error = name ? dataset_require(data, name, &column) : NULL;
    if (name && !error)
        error = dataset_numbers(data, column, numbers);
    for (size_t record = 0; record < data->records.count && !error; record++) {
        runs->storage[record * width + input] = name ? numbers[record] : NAN;
        const char *fault = name ? find_fault(runs, input, numbers[record]) : NULL;
        if (fault)
            error = dataset_blame(data, record, column, fault);
        if (isnan(numbers[record]))
            lacks[record] = name;
        filled += isnan(numbers[record]) ? 0 : 1;
    }
    free(numbers);
    if (!error && filled == 0 && data->records.count > 0)
        error = xasprintf("%s: no run has a value for %s", data->path, name);
    return error;
}

static int compare_runs(const void *first, const void *second, void *width)
{
    const struct run *a = first, *b = second;
    return a->target != b->target ? COMPARE(a->target, b->target)
                                  : memcmp(a->inputs, b->inputs, *(size_t *)width * sizeof(double));
}

/* Without a column for it, runs with equal inputs are a group: a copy must not test its twin. */
static void number_groups(struct runs *runs, const struct dataset *data, size_t column)
{
    struct numbering groups = {0};
    for (struct run *run = runs->items; run < runs->items + runs->count; run++) {
        const char *bytes =
            runs->group_name ? dataset_cell(data, run->record, column) : (const char *)run->inputs;
        size_t size = runs->group_name ? strlen(bytes) : input_count(runs) * sizeof(double);
        uint64_t key = key_with(0, size + 1);
        for (size_t index = 0; index < size; index++)
            key = key_with(key, (unsigned char)bytes[index]);
        run->group = number_of(&groups, key);
    }
    runs->group_count = groups.count;
    numbering_free(&groups);
}

static char *check_size(const struct runs *runs, const char *path)
{
    if (runs->count < FEWEST_RUNS)
        return xasprintf("%s: too few runs: a model of %s needs at least %d, and there are %zu",
                         path, runs->target_name, FEWEST_RUNS, runs->count);
    if (runs->group_count < FEWEST_GROUPS)
        return xasprintf("%s: too few runs that differ in %s: validation needs at least %d "
                         "groups, and there are %zu",
                         path, runs->group_name ? runs->group_name : "their counters",
                         FEWEST_GROUPS, runs->group_count);
    return NULL;
}

char *runs_take(struct runs *runs, const struct dataset *data)
{
    size_t width = input_count(runs), group = 0;
    runs->storage = XCNEWVEC(double, data->records.count *(width + 1));
    runs->items = XCNEWVEC(struct run, data->records.count);
    const char **lacks = XCNEWVEC(const char *, data->records.count);
    char *error = take_column(runs, data, width, lacks);
    for (size_t input = 0; input < width && !error; input++)
        error = take_column(runs, data, input, lacks);
    if (!error && runs->group_name)
        error = dataset_require(data, runs->group_name, &group);

    size_t first_lack = 0;
    for (size_t record = 0; record < data->records.count && !error; record++) {
        const double *inputs = runs->storage + record * (width + 1);
        if (runs->group_name && !*dataset_cell(data, record, group))
            lacks[record] = runs->group_name;
        if (!lacks[record])
            runs->items[runs->count++] = (struct run){inputs, inputs[width], 0, record};
        else if (runs->left_out++ == 0)
            first_lack = record;
    }
    if (runs->left_out > 0)
        warnx("left out %zu of %zu runs for an empty value; the first is %s %zu, which has no %s",
              runs->left_out, data->records.count, data->record_noun,
              data->records.items[first_lack].line, lacks[first_lack]);
    free(lacks);
    if (error)
        return error;
    qsort_r(runs->items, runs->count, sizeof *runs->items, compare_runs, &width);
    number_groups(runs, data, group);
    return check_size(runs, data->path);
}

void runs_free(struct runs *runs)
{
    free(runs->items);
    free(runs->storage);
}
