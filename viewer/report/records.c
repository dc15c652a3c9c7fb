/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/records.h"

#include <csv.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "viewer/query/readable.h"

/* Means and shares keep four decimals; the other reals are whole. */
#define DECIMAL_PARTS 10000

static double rounded(struct value value)
{
    return value.kind >= VALUE_MEAN ? round(value.real * DECIMAL_PARTS) / DECIMAL_PARTS
                                    : round(value.real);
}

static void csv_write_text(const char *text, FILE *out)
{
    /* A spreadsheet would run such a text as a formula, even in quotes. */
    bool formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    bool quoted = strpbrk(text, ",\";");
    if (!formula && !quoted) {
        fputs_unlocked(text, out);
        return;
    }
    char *safe = concat(formula ? "'" : "", text, NULL);
    if (quoted)
        csv_fwrite(out, safe, strlen(safe));
    else
        fputs_unlocked(safe, out);
    free(safe);
}

/* Several times faster than printf, which shows in an export of events. */
static void csv_write_integer(uint64_t number, FILE *out)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    fwrite_unlocked(digits + start, 1, sizeof digits - start, out);
}

static void csv_write_real(struct value value, FILE *out)
{
    if (!(fabs(value.real) < 1e11)) {
        fprintf(out, "%.0f", value.real);
        return;
    }
    uint64_t parts = (uint64_t)llround(fabs(rounded(value)) * DECIMAL_PARTS);
    if (value.real < 0 && parts > 0)
        putc_unlocked('-', out);
    csv_write_integer(parts / DECIMAL_PARTS, out);
    parts %= DECIMAL_PARTS;
    if (parts > 0)
        putc_unlocked('.', out);
    for (uint64_t place = DECIMAL_PARTS / 10; parts > 0; parts %= place, place /= 10)
        putc_unlocked((int)('0' + parts / place), out);
}

void csv_write_value(struct value value, FILE *out)
{
    if (value.kind == VALUE_TEXT || value.kind == VALUE_ADDRESS)
        csv_write_text(READABLE(value), out);
    else if (value.kind == VALUE_BOOLEAN)
        fputs(value.integer ? "true" : "false", out);
    else if (value.kind == VALUE_REAL)
        fprintf(out, "%.15g", value.real);
    else if (value.kind >= VALUE_ESTIMATE)
        csv_write_real(value, out);
    else if (value.kind != VALUE_UNKNOWN)
        csv_write_integer(value.integer, out);
}

void csv_write_names(const fact_list *record, FILE *out)
{
    for (size_t index = 0; index < record->count; index++) {
        csv_write_text(record->items[index].name, out);
        fputc(index + 1 < record->count ? ',' : '\n', out);
    }
}

void csv_write_values(const fact_list *record, FILE *out)
{
    for (size_t index = 0; index < record->count; index++) {
        csv_write_value(record->items[index].value, out);
        fputc(index + 1 < record->count ? ',' : '\n', out);
    }
}

static json_t *to_json(struct value value)
{
    if (value.kind == VALUE_UNKNOWN)
        return json_null();
    if (value.kind == VALUE_TEXT || value.kind == VALUE_ADDRESS)
        return json_string(READABLE(value));
    if (value.kind == VALUE_BOOLEAN)
        return json_boolean(value.integer);
    if (value.kind < VALUE_ESTIMATE)
        return value.integer <= INT64_MAX ? json_integer((json_int_t)value.integer)
                                          : json_real((double)value.integer);
    if (value.kind == VALUE_REAL)
        return value.real == round(value.real) && fabs(value.real) < 0x1p53
                   ? json_integer((json_int_t)value.real)
                   : json_real(value.real);
    double number = rounded(value);
    return value.kind < VALUE_MEAN && fabs(number) < 0x1p63 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

void json_write_record(const fact_list *record, bool indented, FILE *out)
{
    json_t *object = json_object();
    for (size_t index = 0; index < record->count; index++)
        json_object_set_new(object, record->items[index].name, to_json(record->items[index].value));
    json_dumpf(object, out, JSON_REAL_PRECISION(15) | (indented ? JSON_INDENT(2) : 0));
    json_decref(object);
}
