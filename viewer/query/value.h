/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One cell of a result. Its kind decides how people and programs see it. */
#ifndef EARVIEW_QUERY_VALUE_H
#define EARVIEW_QUERY_VALUE_H

#include <math.h>

#include "viewer/trace/decoder.h"

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_TEXT,
    /* In `integer`: */
    VALUE_ID,
    VALUE_ADDRESS,
    VALUE_BOOLEAN,
    VALUE_COUNT,
    VALUE_SIZE,
    VALUE_NANOSECONDS,
    /* In `real`: */
    VALUE_ESTIMATE, /* a whole number, of which only the first digits mean anything */
    VALUE_TRAFFIC,  /* the same, in bytes */
    VALUE_READING,  /* a whole number that can be negative */
    VALUE_MEAN,
    VALUE_PERCENT,
    VALUE_REAL /* of any size; programs get all its digits */
};

/* Small enough to travel in registers. An unknown one is all zeros. */
struct value {
    enum value_kind kind;
    union {
        const char *text;
        uint64_t integer;
        double real;
    };
};

/* NULL, NOT_KNOWN and numbers that are not finite give an unknown value. */
static inline struct value text_value(const char *text)
{
    return (struct value){.kind = text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

static inline struct value integer_value(enum value_kind kind, uint64_t integer)
{
    return integer == NOT_KNOWN ? text_value(NULL)
                                : (struct value){.kind = kind, .integer = integer};
}

static inline struct value real_value(enum value_kind kind, double real)
{
    return isfinite(real) ? (struct value){.kind = kind, .real = real} : text_value(NULL);
}

/* 0 for a text or an unknown value. */
static inline double value_number(struct value value)
{
    if (value.kind == VALUE_TEXT)
        return 0;
    return value.kind >= VALUE_ESTIMATE ? value.real : (double)value.integer;
}

/* For values of one column. Unknown is least; texts compare as `sort -V` does. */
int value_compare(struct value a, struct value b);

#endif
