/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/value.h"

#include <math.h>
#include <string.h>

#include "viewer/trace/decoder.h"

struct value text_value(const char *text)
{
    return (struct value){.kind = text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

struct value integer_value(enum value_kind kind, uint64_t integer)
{
    return integer == NOT_KNOWN ? text_value(NULL)
                                : (struct value){.kind = kind, .integer = integer};
}

struct value real_value(enum value_kind kind, double real)
{
    return isfinite(real) ? (struct value){.kind = kind, .real = real} : text_value(NULL);
}

double value_number(struct value value)
{
    return value.kind >= VALUE_ESTIMATE ? value.real : (double)value.integer;
}

int value_compare(struct value a, struct value b)
{
    if (a.kind != b.kind)
        return COMPARE(a.kind, b.kind);
    if (a.kind == VALUE_TEXT)
        return a.text == b.text ? 0 : strverscmp(a.text, b.text);
    return a.kind >= VALUE_ESTIMATE ? COMPARE(a.real, b.real) : COMPARE(a.integer, b.integer);
}
