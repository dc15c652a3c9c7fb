/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/records.h"

#include <stdio.h>

#include "viewer/query/readable.h"
#include "viewer/support/text.h"

/* Means and shares keep four decimals; the other reals are whole. */
#define DECIMALS 4
#define DECIMAL_PARTS 10000

static char *write_real(char *out, struct value value)
{
    double size = fabs(value.real);
    if (value.kind == VALUE_REAL)
        return out + sprintf(out, size == floor(size) && size < 0x1p53 ? "%.0f" : "%.15g",
                             value.real + 0.0);
    if (!(size < 1e11))
        return out + sprintf(out, "%.0f", value.real);

    bool is_whole = value.kind < VALUE_MEAN;
    uint64_t parts = (uint64_t)(size * (is_whole ? 1 : DECIMAL_PARTS) + 0.5);
    if (value.real < 0 && parts > 0)
        *out++ = '-';
    out = text_digits(out, is_whole ? parts : parts / DECIMAL_PARTS, 10, 1);
    if (is_whole || parts % DECIMAL_PARTS == 0)
        return out;

    *out++ = '.';
    out = text_digits(out, parts % DECIMAL_PARTS, 10, DECIMALS);
    while (out[-1] == '0')
        out--;
    return out;
}

static char *write_number(char *out, struct value value)
{
    if (value.kind == VALUE_BOOLEAN)
        return stpcpy(out, value.integer ? "true" : "false");
    return value.kind >= VALUE_ESTIMATE ? write_real(out, value)
                                        : text_digits(out, value.integer, 10, 1);
}

static char *csv_text(char *out, const char *text)
{
    const char *start = text;
    while (*start == ' ')
        start++;
    /* A spreadsheet would run such a text as a formula, even in quotes. */
    bool formula = *start == '=' || *start == '+' || *start == '-' || *start == '@';
    char *end = out;
    if (formula)
        *end++ = '\'';
    const char *next = text;
    while (*next && *next != ',' && *next != '"' && *next != ';')
        *end++ = *next++;
    if (!*next)
        return end;

    for (out = stpcpy(out, formula ? "\"'" : "\""); *text; *out++ = *text++)
        if (*text == '"')
            *out++ = '"';
    *out++ = '"';
    return out;
}

char *csv_value(char *out, struct value value)
{
    if (value.kind == VALUE_UNKNOWN)
        return out;
    if (value.kind == VALUE_ADDRESS)
        return write_address(out, value.integer);
    return value.kind == VALUE_TEXT ? csv_text(out, value.text) : write_number(out, value);
}

static char *json_text(char *out, const char *text)
{
    *out++ = '"';
    while (*text) {
        if (*text == '"' || *text == '\\')
            *out++ = '\\';
        if (*text >= ' ' && *text <= '~') {
            *out++ = *text++;
            continue;
        }
        const char *start = text;
        wchar_t character = text_next(&text);
        if (character == '\n')
            out = stpcpy(out, "\\n");
        else if (character < ' ' || character == '\x7f')
            out += sprintf(out, "\\u%04X", character < ' ' ? (unsigned)character : 0xfffd);
        else
            out = mempcpy(out, start, (size_t)(text - start));
    }
    *out++ = '"';
    return out;
}

char *json_value(char *out, struct value value)
{
    if (value.kind == VALUE_UNKNOWN)
        return stpcpy(out, "null");
    if (value.kind == VALUE_TEXT || value.kind == VALUE_ADDRESS)
        return json_text(out, READABLE(value));

    /* A mean keeps its point, so that a reader gives a column one type. */
    char *end = write_number(out, value);
    bool is_mean = value.kind == VALUE_MEAN || value.kind == VALUE_PERCENT;
    return is_mean && !memchr(out, '.', (size_t)(end - out)) ? stpcpy(end, ".0") : end;
}
