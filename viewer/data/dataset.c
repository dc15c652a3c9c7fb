/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/data/dataset.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "runtime/spelling.h"
#include "viewer/data/number.h"
#include "viewer/support/text.h"

#define NAMES_LISTED 60
#define LOOK_AHEAD 16
#define BLOCK_SIZE ((size_t)1 << 18)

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
    for (size_t index = 0; index < data->blocks.count; index++)
        free(data->blocks.items[index]);
    free(data->blocks.items);
    free(data->records.items);
    *data = (struct dataset){0};
}

/* Cells are a few bytes each, to which malloc would add several times as much. */
static void *keep_bytes(struct dataset *data, const void *bytes, size_t size, size_t spare)
{
    size_t taken = roundup(size + spare, sizeof(char *));
    if (taken > data->room) {
        data->room = MAX(taken, BLOCK_SIZE);
        LIST_ADD(data->blocks, xmalloc(data->room));
    }
    data->room -= taken;
    return memcpy(data->blocks.items[data->blocks.count - 1] + data->room, bytes, size);
}

char *dataset_keep(struct dataset *data, const char *text, size_t length)
{
    char *copy = keep_bytes(data, text, length, 1);
    copy[length] = '\0';
    text_sanitize(copy, false);
    return copy;
}

void dataset_add_record(struct dataset *data, size_t line, cell_list *cells)
{
    const char **kept = keep_bytes(data, cells->items, cells->count * sizeof *kept, 0);
    LIST_ADD(data->records, (struct record){line, cells->count, kept});
    cells->count = 0;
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
    const struct record *row = &data->records.items[record];
    return column < row->cell_count && row->cells[column] ? row->cells[column] : "";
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
    struct ear_hint hint = {""};
    for (size_t index = 0; index < data->names.count && !*hint.text; index++)
        if (!strpbrk(data->names.items[index], ", "))
            hint = ear_suggest(name, data->names.items[index], "");
    char *message = xasprintf("%s has no column '%s'%s; it has:", data->path, name, hint.text);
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

/* Where one cell shows the decimal mark, it holds for the whole column. */
static char mark_of_column(const struct dataset *data, size_t column)
{
    char mark = 0;
    for (size_t record = 0; record < data->records.count && !mark; record++)
        mark = decimal_mark_of(dataset_cell(data, record, column));
    return (char)(mark ? mark : data->decimal_mark);
}

char *dataset_numbers(const struct dataset *data, size_t column, double *numbers)
{
    char mark = 0;
    bool has_sought_mark = false;
    for (size_t record = 0; record < data->records.count; record++) {
        const char *cell = dataset_cell(data, record, column);
        if (record + LOOK_AHEAD < data->records.count)
            __builtin_prefetch(dataset_cell(data, record + LOOK_AHEAD, column));
        if (!has_sought_mark && (has_sought_mark = strpbrk(cell, ".,")))
            mark = mark_of_column(data, column);
        numbers[record] = number_from(cell, mark ? mark : '.');
        if (isnan(numbers[record]) && !is_missing_value(cell))
            return dataset_blame(data, record, column,
                                 decimal_mark_of(cell)
                                     ? "has another decimal mark than the rest of its column"
                                     : "is not a number");
        if (has_sought_mark && !mark && islessgreater(numbers[record], number_from(cell, ',')))
            return dataset_blame(data, record, column,
                                 "could have a decimal mark or a thousands separator; save the "
                                 "file with commas between fields, and no thousands separators");
    }
    return NULL;
}
