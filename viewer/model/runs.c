/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/model/runs.h"

#include <err.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "runtime/trace/checksum.h"
#include "viewer/support/numbering.h"

#define FEWEST_RUNS 8
#define FEWEST_GROUPS 3
/* Each group is a fold, unless there are too many groups, or too many counters for so many fits. */
#define SHARED_FOLDS 10
#define MANY_COUNTERS 64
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
        runs->storage[record * width + input] = name ? numbers[record] : 1;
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

/* Without columns for it, runs with equal inputs are a group: a copy must not test its twin. The
   groups are dealt to the folds in the order of their targets, so each fold spans the range. */
static void deal_groups(struct runs *runs, const struct dataset *data, const size_t *columns)
{
    struct numbering groups = {0};
    size_t *numbers = XNEWVEC(size_t, runs->count);
    for (size_t index = 0; index < runs->count; index++) {
        const struct run *run = &runs->items[index];
        size_t input_size = runs->groups.count ? 0 : input_count(runs) * sizeof(double);
        uint64_t key = key_with(0, ear_checksum(run->inputs, input_size));
        for (size_t column = 0; column < runs->groups.count; column++) {
            const char *cell = dataset_cell(data, run->record, columns[column]);
            key = key_with(key, ear_checksum(cell, strlen(cell)));
        }
        numbers[index] = number_of(&groups, key);
    }
    runs->group_count = groups.count;
    runs->fold_count = groups.count > MOST_FOLDS || runs->counter_count > MANY_COUNTERS
                           ? MIN(groups.count, SHARED_FOLDS)
                           : groups.count;
    for (size_t index = 0; index < runs->count; index++)
        runs->items[index].fold = (uint8_t)(numbers[index] % runs->fold_count);
    free(numbers);
    numbering_free(&groups);
}

/* Fits read a fold at a time, so its runs lie together. */
static void pack_by_fold(struct runs *runs)
{
    size_t width = input_count(runs);
    double *storage = XNEWVEC(double, runs->count *width), *next = storage;
    for (size_t fold = 0; fold < runs->fold_count; fold++)
        for (struct run *run = runs->items; run < runs->items + runs->count; run++)
            if (run->fold == fold) {
                run->inputs = memcpy(next, run->inputs, width * sizeof *next);
                next += width;
            }
    free(runs->storage);
    runs->storage = storage;
}

static char *find_groups(const struct runs *runs, const struct dataset *data, size_t *columns,
                         const char **lacks)
{
    char *error = NULL;
    for (size_t index = 0; index < runs->groups.count && !error; index++) {
        error = dataset_require(data, runs->groups.items[index], &columns[index]);
        for (size_t record = 0; record < data->records.count && !runs->may_lack_group; record++)
            if (!*dataset_cell(data, record, columns[index]))
                lacks[record] = runs->groups.items[index];
    }
    return error;
}

static char *check_size(const struct runs *runs, const char *path)
{
    if (runs->count < FEWEST_RUNS)
        return xasprintf("%s: too few runs: a model of %s needs at least %d, and there are %zu",
                         path, runs->target_name, FEWEST_RUNS, runs->count);
    if (runs->group_count < FEWEST_GROUPS)
        return xasprintf("%s: too few runs that differ in %s: validation needs at least %d "
                         "groups, and there are %zu",
                         path,
                         runs->may_lack_group ? "their parameters"
                         : runs->groups.count ? runs->groups.items[0]
                                              : "their counters",
                         FEWEST_GROUPS, runs->group_count);
    return NULL;
}

char *runs_take(struct runs *runs, const struct dataset *data)
{
    size_t width = input_count(runs), *groups = XCNEWVEC(size_t, runs->groups.count);
    runs->storage = XCNEWVEC(double, data->records.count *(width + 1));
    runs->items = XCNEWVEC(struct run, data->records.count);
    const char **lacks = XCNEWVEC(const char *, data->records.count);
    char *error = take_column(runs, data, width, lacks);
    for (size_t input = 0; input < width && !error; input++)
        error = take_column(runs, data, input, lacks);
    error = error ? error : find_groups(runs, data, groups, lacks);

    size_t first_lack = 0;
    for (size_t record = 0; record < data->records.count && !error; record++) {
        const double *inputs = runs->storage + record * (width + 1);
        if (!lacks[record])
            runs->items[runs->count++] = (struct run){inputs, inputs[width], record, 0};
        else if (runs->left_out++ == 0)
            first_lack = record;
    }
    if (runs->left_out > 0)
        warnx("left out %zu of %zu runs for an empty value; the first is %s %zu, which has no %s",
              runs->left_out, data->records.count, data->record_noun,
              data->records.items[first_lack].line, lacks[first_lack]);
    free(lacks);
    qsort_r(runs->items, runs->count, sizeof *runs->items, compare_runs, &width);
    deal_groups(runs, data, groups);
    pack_by_fold(runs);
    free(groups);
    return error ? error : check_size(runs, data->path);
}

bool input_varies(const struct runs *runs, size_t input)
{
    for (size_t run = 1; run < runs->count; run++)
        if (runs->items[run].inputs[input] != runs->items[0].inputs[input])
            return true;
    return false;
}

void runs_free(struct runs *runs)
{
    free(runs->items);
    free(runs->storage);
}
