/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/meter.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "viewer/data/csv_file.h"
#include "viewer/data/number.h"
#include "viewer/profile/channels.h"
#include "viewer/support/text.h"

#define TIME_NAMES "@(*time*|date|epoch*|unix*)"
#define CHANNEL_NAMES "@(channel|component|device|domain|index|name|outlet|rail|sensor)"
/* A longer silence, in usual intervals, is a gap in the log. */
#define LONGEST_GAP 5
#define YEAR_5000 1e11

struct entry {
    const char *host;
    size_t record;
    double time, watts[COMPONENT_COUNT];
};

/* Not 01/02/2026, which is two dates. Without a zone it is local time. NAN if it is not one. */
static double seconds_of_date(const char *text)
{
    static const char *const forms[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d %T", "%d.%m.%Y %T",
                                        "%d %b %Y %T"};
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

/* Unix time can be in seconds, or thousandths of them, and so on. `day` may be NO_COLUMN. */
static char *read_times(const struct dataset *data, size_t day, size_t column, double *times)
{
    const char *first = dataset_cell(data, 0, column);
    bool are_numbers = !isnan(number_from(first, '.')) || !isnan(number_from(first, ','));
    char *error = are_numbers ? dataset_numbers(data, column, times) : NULL;
    for (size_t record = 0; record < data->records.count && !error; record++) {
        if (!are_numbers) {
            char *text = concat(dataset_cell(data, record, day), day == NO_COLUMN ? "" : " ",
                                dataset_cell(data, record, column), NULL);
            times[record] = seconds_of_date(text);
            free(text);
        }
        while (times[record] > YEAR_5000)
            times[record] /= 1000;
        if (!(times[record] > YEAR_5000 / 1000))
            error = dataset_blame(data, record, day == NO_COLUMN ? column : day,
                                  "is neither Unix time nor a date such as 2026-03-31 14:05:09.5");
    }
    return error;
}

/* The first column of times that are not just those since the meter's start. */
static char *find_times(const struct dataset *data, double *times)
{
    char *first_error = NULL;
    for (size_t column = 0; column < data->names.count; column++) {
        if (!name_matches(data->names.items[column], TIME_NAMES))
            continue;
        bool lacks_day = name_matches(dataset_cell(data, 0, column), "?([0-9])[0-9]:*");
        char *error =
            read_times(data, lacks_day ? dataset_find(data, "date") : NO_COLUMN, column, times);
        if (!error) {
            free(first_error);
            return NULL;
        }
        free(first_error ? error : NULL);
        first_error = first_error ? first_error : error;
    }
    return first_error ? first_error
                       : xasprintf("%s has no column of time stamps; call it time", data->path);
}

static char *read_channel(const struct dataset *data, const struct channel *channel,
                          struct entry *entries)
{
    size_t count = data->records.count;
    double *numbers = XCNEWVEC(double, 2 * count), *volts = numbers + count;
    char *error = dataset_numbers(data, channel->column, numbers);
    if (!error && channel->volts != NO_COLUMN)
        error = dataset_numbers(data, channel->volts, volts);
    bool is_empty = true;
    for (size_t record = 0; record < count && !error; record++) {
        is_empty &= isnan(numbers[record]);
        double watts =
            channel->unit * numbers[record] * (channel->volts == NO_COLUMN ? 1 : volts[record]);
        entries[record].watts[channel->component] += watts;
        if (watts < 0)
            error = dataset_blame(data, record, channel->column, "is a negative power");
    }
    if (!error && is_empty)
        error = xasprintf("%s: the column %s is empty; remove it", data->path,
                          data->names.items[channel->column]);
    free(numbers);
    return error;
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    return a->host != b->host   ? COMPARE((uintptr_t)a->host, (uintptr_t)b->host)
           : a->time != b->time ? COMPARE(a->time, b->time)
                                : COMPARE(a->record, b->record);
}

/* Rows of one moment that measure different things cannot be told apart by their names. */
static char *check_alike(const struct dataset *data, size_t record, size_t other)
{
    for (size_t column = 0; column < data->names.count; column++)
        if (!text_equal(dataset_cell(data, record, column), dataset_cell(data, other, column)) &&
            name_matches(data->names.items[column], CHANNEL_NAMES))
            return dataset_blame(data, other, column,
                                 "shares its time with another row; give each channel a column");
    return NULL;
}

/* A coarse clock gives several readings one time. Their mean takes their place. */
static char *join_moments(const struct dataset *data, struct entry *entries, size_t *count)
{
    qsort(entries, *count, sizeof *entries, compare_entries);
    size_t kept = 1, joined = 1;
    char *error = NULL;
    for (const struct entry *entry = entries + 1; entry < entries + *count && !error; entry++) {
        struct entry *last = &entries[kept - 1];
        if (entry->host != last->host || entry->time != last->time) {
            entries[kept++] = *entry;
            joined = 1;
            continue;
        }
        error = check_alike(data, last->record, entry->record);
        joined++;
        for (enum component component = 0; component < COMPONENT_COUNT; component++)
            last->watts[component] +=
                (entry->watts[component] - last->watts[component]) / (double)joined;
    }
    *count = kept;
    return error;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Between two readings the power is their mean. */
static void add_stretches(stretch_list *stretches, const struct entry *entries, size_t count,
                          const bool *has, double *steps)
{
    size_t step_count = 0;
    for (size_t index = 1; index < count; index++)
        if (entries[index].host == entries[index - 1].host)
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

static bool has_digits(const struct dataset *data, size_t record)
{
    for (size_t column = 0; column < data->names.count; column++)
        if (strpbrk(dataset_cell(data, record, column), "0123456789"))
            return true;
    return false;
}

static char *take_log(stretch_list *stretches, const struct dataset *data, struct catalog *catalog)
{
    size_t count = data->records.count;
    if (count < 2)
        return xasprintf("%s has fewer than two readings", data->path);
    if (!has_digits(data, 0))
        return xasprintf("%s: line %zu has no numbers; put units in the names, as in cpu_mw",
                         data->path, data->records.items[0].line);
    struct entry *entries = XCNEWVEC(struct entry, count);
    double *numbers = XCNEWVEC(double, count);
    char *error = find_times(data, numbers);
    for (size_t record = 0, host = host_column(data); record < count; record++) {
        entries[record] = (struct entry){.record = record, .time = numbers[record]};
        if (host != NO_COLUMN)
            entries[record].host =
                catalog_intern(catalog, xstrdup(dataset_cell(data, record, host)));
    }
    channel_list channels = {0};
    bool has[COMPONENT_COUNT] = {0};
    error = error ? error : find_channels(&channels, data);
    for (size_t index = 0; index < channels.count && !error; index++) {
        has[channels.items[index].component] = true;
        error = read_channel(data, &channels.items[index], entries);
    }
    error = error ? error : join_moments(data, entries, &count);
    if (!error)
        add_stretches(stretches, entries, count, has, numbers);
    free(channels.items);
    free(numbers);
    free(entries);
    return error;
}

static char *check_coverage(const stretch_list *stretches, const char *path, struct trace *trace)
{
    struct profile whole =
        profile_find(trace, &(struct selection){0}, (struct profile_query){.meter = stretches});
    bool is_covered = false;
    for (size_t index = 0; index < stretches->count && !is_covered; index++)
        is_covered = profile_knows(&whole, stretches->items[index].figure);
    profile_free(&whole);
    if (is_covered)
        return NULL;
    double first = NAN, last = NAN;
    for (size_t index = 0; index < stretches->count; index++) {
        first = fmin(first, stretches->items[index].start);
        last = fmax(last, stretches->items[index].end);
    }
    const char *host = catalog_setting(&trace->catalog, "host");
    return xasprintf("%s does not cover the run, which began at Unix time %" PRIu64 " on %s; it "
                     "goes from %.0f to %.0f. Check its clock, its time zone and its column host, "
                     "which must name each of several nodes",
                     path, catalog_number(&trace->catalog, "start_time"), host ? host : "its nodes",
                     first, last);
}

char *meter_read(stretch_list *stretches, const char *path, struct trace *trace)
{
    *stretches = (stretch_list){0};
    if (!path)
        return NULL;
    struct dataset data;
    char *error = csv_file_read(&data, path, name_matches, TIME_NAMES);
    error = error ? error : take_log(stretches, &data, &trace->catalog);
    dataset_free(&data);
    return error ? error : check_coverage(stretches, path, trace);
}
