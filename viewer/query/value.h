/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One cell of a result. Its kind decides how people and programs see it. */
#ifndef EARVIEW_QUERY_VALUE_H
#define EARVIEW_QUERY_VALUE_H

#include <stdint.h>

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

struct value {
    enum value_kind kind;
    const char *text;
    uint64_t integer;
    double real;
};

/* NULL, NOT_KNOWN and numbers that are not finite give an unknown value. */
struct value text_value(const char *text);
struct value integer_value(enum value_kind kind, uint64_t integer);
struct value real_value(enum value_kind kind, double real);

/* 0 for a text or an unknown value. */
double value_number(struct value value);

/* For values of one column. Unknown is least; texts compare as `sort -V` does. */
int value_compare(struct value a, struct value b);

#endif
