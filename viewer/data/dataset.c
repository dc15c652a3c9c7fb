/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/data/dataset.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "viewer/data/number.h"

#define NAMES_LISTED 60

void text_list_free(text_list *list)
{
    for (size_t index = 0; index < list->count; index++)
        free(list->items[index]);
    free(list->items);
    *list = (text_list){0};
}

void dataset_free(struct dataset *data)
{
    text_list_free(&data->names);
    for (size_t index = 0; index < data->records.count; index++)
        text_list_free(&data->records.items[index].cells);
    free(data->records.items);
    *data = (struct dataset){0};
}

static int folded(char letter)
{
    return letter == ' ' ? '_' : tolower((unsigned char)letter);
}

bool is_same_name(const char *a, const char *b)
{
    for (; *a && folded(*a) == folded(*b); a++)
        b++;
    return *a == *b;
}

size_t text_list_find(const text_list *names, const char *name)
{
    for (size_t index = 0; index < names->count; index++)
        if (is_same_name(names->items[index], name))
            return index;
    return NO_COLUMN;
}

size_t dataset_find(const struct dataset *data, const char *name)
{
    return text_list_find(&data->names, name);
}

const char *dataset_cell(const struct dataset *data, size_t record, size_t column)
{
    const text_list *cells = &data->records.items[record].cells;
    return column < cells->count && cells->items[column] ? cells->items[column] : "";
}

char *dataset_require(const struct dataset *data, const char *name, size_t *column)
{
    size_t alike = 0, equal = 0;
    *column = dataset_find(data, name);
    for (size_t index = 0; index < data->names.count; index++) {
        alike += is_same_name(data->names.items[index], name);
        if (strcmp(data->names.items[index], name) == 0 && equal++ == 0)
            *column = index;
    }
    if (alike == 1 || equal == 1)
        return NULL;
    if (alike > 1)
        return xasprintf("%s: %zu columns are called '%s'; rename all but one", data->path, alike,
                         name);
    char *message = xasprintf("%s has no column '%s'; it has:", data->path, name);
    for (size_t index = 0; index < MIN(data->names.count, NAMES_LISTED); index++)
        message = reconcat(message, message, index ? ", " : " ", data->names.items[index], NULL);
    return message;
}

char *dataset_blame(const struct dataset *data, size_t record, size_t column, const char *cause)
{
    return xasprintf("%s: %s %zu: column %s: '%.60s' %s", data->path, data->record_noun,
                     data->records.items[record].line, data->names.items[column],
                     dataset_cell(data, record, column), cause);
}

char *dataset_numbers(const struct dataset *data, size_t column, double *numbers)
{
    char mark = 0;
    for (size_t record = 0; record < data->records.count && !mark; record++)
        mark = decimal_mark_of(dataset_cell(data, record, column));
    if (!mark)
        mark = data->decimal_mark;
    for (size_t record = 0; record < data->records.count; record++) {
        const char *cell = dataset_cell(data, record, column);
        numbers[record] = number_from(cell, mark ? mark : '.');
        if (is_missing_value(cell))
            continue;
        if (isnan(numbers[record]))
            return dataset_blame(data, record, column,
                                 decimal_mark_of(cell)
                                     ? "has another decimal mark than the rest of its column"
                                     : "is not a number");
        if (!mark && numbers[record] != number_from(cell, ','))
            return dataset_blame(data, record, column,
                                 "could have a decimal mark or a thousands separator; save the "
                                 "file with commas between fields, and no thousands separators");
    }
    return NULL;
}
