/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "viewer/query/readable.h"
#include "viewer/support/text.h"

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
    fputs_unlocked(quoted ? "\"" : "", out);
    fputs_unlocked(formula ? "'" : "", out);
    for (; *text; putc_unlocked(*text++, out))
        if (*text == '"')
            putc_unlocked('"', out);
    fputs_unlocked(quoted ? "\"" : "", out);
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

static void json_write_text(const char *text, FILE *out)
{
    putc_unlocked('"', out);
    for (const char *next = text; *text; text = next) {
        wchar_t character = text_next(&next);
        if (character == '"' || character == '\\')
            putc_unlocked('\\', out);
        if (character == '\n')
            fputs_unlocked("\\n", out);
        else if (character < ' ' || character == '\x7f')
            fprintf(out, "\\u%04X", character < ' ' ? (unsigned)character : 0xfffd);
        else
            fwrite_unlocked(text, 1, (size_t)(next - text), out);
    }
    putc_unlocked('"', out);
}

/* A mean keeps its point, so that a reader gives a column one type. */
static void json_write_real(struct value value, FILE *out)
{
    double number = value.kind == VALUE_REAL ? value.real : rounded(value);
    bool is_whole = value.kind == VALUE_REAL ? number == round(number) && fabs(number) < 0x1p53
                                             : value.kind < VALUE_MEAN && fabs(number) < 0x1p63;
    char digits[32];
    if (is_whole) {
        fprintf(out, "%" PRId64, (int64_t)number);
    } else if (isfinite(number)) {
        snprintf(digits, sizeof digits, "%.15g", number);
        fprintf(out, strpbrk(digits, ".e") ? "%s" : "%s.0", digits);
    } else {
        fputs_unlocked("null", out);
    }
}

static void json_write_value(struct value value, FILE *out)
{
    if (value.kind == VALUE_UNKNOWN)
        fputs_unlocked("null", out);
    else if (value.kind == VALUE_TEXT || value.kind == VALUE_ADDRESS)
        json_write_text(READABLE(value), out);
    else if (value.kind >= VALUE_ESTIMATE)
        json_write_real(value, out);
    else
        csv_write_value(value, out);
}

void json_write_record(const fact_list *record, bool indented, FILE *out)
{
    putc_unlocked('{', out);
    for (size_t index = 0; index < record->count; index++) {
        if (index > 0)
            fputs_unlocked(indented ? "," : ", ", out);
        fputs_unlocked(indented ? "\n  " : "", out);
        json_write_text(record->items[index].name, out);
        fputs_unlocked(": ", out);
        json_write_value(record->items[index].value, out);
    }
    fputs_unlocked(indented ? "\n}" : "}", out);
}
