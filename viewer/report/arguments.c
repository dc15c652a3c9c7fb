/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/arguments.h"

#include <math.h>
#include <string.h>

#include "viewer/support/text.h"

/* Each bucket takes a column. */
#define MOST_BOUNDS 15

char *column_names(enum column first, enum column end)
{
    char *names = xstrdup(column_definitions[first].name);
    for (enum column column = first + 1; column < end; column++)
        names = reconcat(names, names, " ", column_definitions[column].name, NULL);
    return names;
}

char *parse_format(enum format *format, const char *text)
{
    int choice = 0;
    char *error = parse_choice(&choice, "format", "text csv json", text);
    *format = (enum format)choice;
    return error;
}

char *parse_column(enum column *column, const char *kind, enum column first, enum column end,
                   const char *text)
{
    char *names = column_names(first, end);
    int choice = 0;
    char *error = parse_choice(&choice, kind, names, text);
    free(names);
    *column = first + (enum column)choice;
    return error;
}

char *parse_columns(enum column *columns, size_t *count, bool keys, char *list)
{
    while (list) {
        enum column column = 0;
        const char *name = text_next_item(&list, ",");
        char *error = keys ? parse_column(&column, "key", 0, KEY_COUNT, name)
                           : parse_column(&column, "measure", FIRST_MEASURE, COLUMN_COUNT, name);
        if (error)
            return error;
        size_t index = 0;
        while (index < *count && columns[index] != column)
            index++;
        if (index == *count)
            columns[(*count)++] = column;
    }
    return NULL;
}

char *parse_buckets(struct buckets *buckets, char *list)
{
    buckets->count = 0;
    if (text_equal(list, "default"))
        return NULL;
    while (list) {
        uint64_t bound = 0;
        const char *text = text_next_item(&list, ",");
        if (!parse_number(text, &bound) || bound >= INT32_MAX || buckets->count == MOST_BOUNDS ||
            (buckets->count > 0 && bound <= buckets->bounds[buckets->count - 1]))
            return xasprintf("bad bucket '%s': expected up to %d rising latencies, such as 7,14,64",
                             text, MOST_BOUNDS);
        buckets->bounds[buckets->count++] = (uint32_t)bound;
    }
    return NULL;
}

bool parse_percent(const char *text, double *percent)
{
    char *end = NULL;
    *percent = strtod(text, &end);
    bool has_digits = end != text;
    end += strspn(end, " ");
    return has_digits && isfinite(*percent) && *percent >= 0 && (!*end || text_equal(end, "%"));
}

char *parse_cutoff(struct cutoff *cutoff, char *list)
{
    *cutoff = (struct cutoff){.cumulative = 100};
    if (parse_percent(text_next_item(&list, ","), &cutoff->least) &&
        (!list || parse_percent(text_next_item(&list, ","), &cutoff->cumulative)) &&
        (!list || parse_number(text_next_item(&list, ","), &cutoff->rows)) && !list)
        return NULL;
    return xstrdup("--cutoff takes a least share, a cumulative share and a number of rows, such as "
                   "0.1,100,5; the last two can be left out");
}

char *parse_limits(double limits[COLUMN_COUNT], char *list)
{
    while (list) {
        char *limit = text_next_item(&list, ",");
        const char *name = text_next_item(&limit, "=");
        if (!limit)
            return xasprintf("--fail-above takes COLUMN=N%%, such as l1_misses=5%%, not '%s'",
                             name);
        enum column column = 0;
        char *error = parse_column(&column, "measure", FIRST_MEASURE, MEASURE_SHARE, name);
        if (error)
            return error;
        if (column == MEASURE_LINE_USE)
            return xstrdup("--fail-above cannot watch line_use, of which more is better");
        if (!parse_percent(limit, &limits[column]))
            return xasprintf("bad limit '%s': expected a percentage such as 5%%", limit);
    }
    return NULL;
}
