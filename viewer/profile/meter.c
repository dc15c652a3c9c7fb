/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/meter.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "viewer/data/csv_file.h"
#include "viewer/data/number.h"

#define TIME_NAMES "@(*time*|date|epoch*|unix*)"
#define HOST_NAMES "@(host|hostname|node[ _]name)"
#define OTHER_UNITS                                                                                \
    "*@(volt*|current*|amp*|temp*|energy*|joule*|freq*|util*|[ _(\\[]@(v|a|j|wh|kwh|id)?([])]))"
/* A longer silence, in usual intervals, is a gap in the log. */
#define LONGEST_GAP 5
#define YEAR_5000 1e11

/* The first match counts, so node_cpu_w is the processor's. */
static const struct {
    const char *pattern;
    enum component component;
} components[] = {{"*@(gpu|accel)*", COMPONENT_GPU},
                  {"*@(mem|dram)*", COMPONENT_MEMORY},
                  {"*@(cpu|package|pkg|socket|chip[ _]core)*", COMPONENT_CPU},
                  {"@(*node*|*system*|*total*|*wall*|watt*|power|power[ _]*)", COMPONENT_NODE}};

struct entry {
    const char *host;
    double time, watts[COMPONENT_COUNT];
};

static bool matches(const char *name, const void *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static size_t find_column(const struct dataset *data, const char *pattern)
{
    for (size_t column = 0; column < data->names.count; column++)
        if (matches(data->names.items[column], pattern))
            return column;
    return NO_COLUMN;
}

/* Year first, since 01/02 is two dates. Without a zone it is local time. NAN if it is not one. */
static double seconds_of_date(const char *text)
{
    static const char *const forms[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d %T"};
    struct tm date = {.tm_isdst = -1}, zone = {0};
    const char *rest = NULL;
    for (size_t index = 0; !rest && index < ARRAY_SIZE(forms); index++)
        rest = strptime(text, forms[index], &date);
    if (!rest)
        return NAN;
    double fraction = 0, place = 1;
    if (*rest == '.' || *rest == ',')
        for (rest++; *rest >= '0' && *rest <= '9'; rest++)
            fraction += (*rest - '0') * (place /= 10);
    if (!*rest)
        return (double)mktime(&date) + fraction;
    rest = strcmp(rest, " UTC") == 0 ? "" : strptime(rest, " %z", &zone);
    return rest && !*rest ? (double)(timegm(&date) - zone.tm_gmtoff) + fraction : NAN;
}

/* Unix time can be in seconds, or thousandths of them, and so on. */
static char *read_times(const struct dataset *data, size_t column, double *times)
{
    const char *first = dataset_cell(data, 0, column);
    bool are_numbers = !isnan(number_from(first, '.')) || !isnan(number_from(first, ','));
    char *error = are_numbers ? dataset_numbers(data, column, times) : NULL;
    for (size_t record = 0; record < data->records.count && !error; record++) {
        if (!are_numbers)
            times[record] = seconds_of_date(dataset_cell(data, record, column));
        while (times[record] > YEAR_5000)
            times[record] /= 1000;
        if (!(times[record] > YEAR_5000 / 1000))
            error = dataset_blame(data, record, column,
                                  "is neither Unix time nor a date such as 2026-03-31 14:05:09.5");
    }
    return error;
}

/* Columns of one component, such as cpu0 and cpu1, add up. */
static char *read_watts(const struct dataset *data, size_t time_column, struct entry *entries,
                        double *numbers, bool *has)
{
    for (size_t column = 0; column < data->names.count; column++) {
        const char *name = data->names.items[column];
        size_t kind = 0;
        while (kind < ARRAY_SIZE(components) && !matches(name, components[kind].pattern))
            kind++;
        if (kind == ARRAY_SIZE(components) || column == time_column || matches(name, HOST_NAMES) ||
            matches(name, OTHER_UNITS))
            continue;
        enum component component = components[kind].component;
        if (component == COMPONENT_NODE && has[component])
            return xasprintf("%s: %s is a second column for the whole node; keep one", data->path,
                             name);
        has[component] = true;
        char *error = dataset_numbers(data, column, numbers);
        double unit = matches(name, "*[ _(\\[]mw?([])])")   ? 1e-3
                      : matches(name, "*[ _(\\[]kw?([])])") ? 1e3
                                                            : 1;
        for (size_t record = 0; record < data->records.count && !error; record++) {
            entries[record].watts[component] += unit * numbers[record];
            if (numbers[record] < 0)
                error = dataset_blame(data, record, column, "is a negative power");
        }
        if (error)
            return error;
    }
    return memchr(has, true, COMPONENT_COUNT)
               ? NULL
               : xasprintf("%s has no column of watts, such as node_w, cpu_w, memory_w or gpu_w",
                           data->path);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    return a->host != b->host ? COMPARE((uintptr_t)a->host, (uintptr_t)b->host)
                              : COMPARE(a->time, b->time);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Between two readings the power is their mean. */
static void add_stretches(stretch_list *stretches, struct entry *entries, size_t count,
                          const bool *has, double *steps)
{
    qsort(entries, count, sizeof *entries, compare_entries);
    size_t step_count = 0;
    for (size_t index = 1; index < count; index++)
        if (entries[index].host == entries[index - 1].host &&
            entries[index].time > entries[index - 1].time)
            steps[step_count++] = entries[index].time - entries[index - 1].time;
    qsort(steps, step_count, sizeof *steps, compare_numbers);
    for (const struct entry *to = entries + 1; step_count > 0 && to < entries + count; to++) {
        const struct entry *from = to - 1;
        if (from->host != to->host || to->time - from->time > LONGEST_GAP * steps[step_count / 2])
            continue;
        for (enum component component = 0; component < COMPONENT_COUNT; component++) {
            double watts = (from->watts[component] + to->watts[component]) / 2;
            if (has[component] && !isnan(watts))
                LIST_ADD(*stretches, (struct stretch){to->host, FIGURE_POWER + component,
                                                      from->time, to->time, watts});
        }
    }
}

static char *take_log(stretch_list *stretches, const struct dataset *data, struct catalog *catalog)
{
    size_t count = data->records.count, host = find_column(data, HOST_NAMES),
           time = find_column(data, TIME_NAMES);
    if (time == NO_COLUMN)
        return xasprintf("%s has no column of time stamps; call it time", data->path);
    if (count < 2)
        return xasprintf("%s has fewer than two readings", data->path);
    struct entry *entries = XCNEWVEC(struct entry, count);
    double *numbers = XCNEWVEC(double, count);
    bool has[COMPONENT_COUNT] = {0};
    char *error = read_times(data, time, numbers);
    for (size_t record = 0; record < count; record++) {
        entries[record].time = numbers[record];
        if (host != NO_COLUMN)
            entries[record].host =
                catalog_intern(catalog, xstrdup(dataset_cell(data, record, host)));
    }
    error = error ? error : read_watts(data, time, entries, numbers, has);
    if (!error)
        add_stretches(stretches, entries, count, has, numbers);
    free(numbers);
    free(entries);
    return error;
}

static char *check_coverage(const stretch_list *stretches, const char *path, struct trace *trace)
{
    struct profile whole =
        profile_find(trace, &(struct selection){0}, (struct profile_query){.meter = stretches});
    bool is_covered = stretches->count > 0 && profile_knows(&whole, stretches->items[0].figure);
    profile_free(&whole);
    return is_covered
               ? NULL
               : xasprintf("%s does not cover the run, which began at Unix time %" PRIu64
                           "; check its clock and time zone. Several nodes need a column host",
                           path, catalog_number(&trace->catalog, "start_time"));
}

char *meter_read(stretch_list *stretches, const char *path, struct trace *trace)
{
    *stretches = (stretch_list){0};
    if (!path)
        return NULL;
    struct dataset data;
    char *error = csv_file_read(&data, path, matches, TIME_NAMES);
    error = error ? error : take_log(stretches, &data, &trace->catalog);
    dataset_free(&data);
    return error ? error : check_coverage(stretches, path, trace);
}
