/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values as people read them: 12.3 M, 2 MiB, 4.5%. */
#ifndef EARVIEW_QUERY_READABLE_H
#define EARVIEW_QUERY_READABLE_H

#include "viewer/query/value.h"

struct number_text {
    char text[48];
};

/* An unknown value reads "-". The text is the value's own, or lies in `buffer`. */
const char *value_readable(struct value value, struct number_text *buffer);

/* The text lasts to the end of the enclosing block. */
#define READABLE(value) value_readable(value, &(struct number_text){{0}})
#define READABLE_INTEGER(kind, integer) READABLE(integer_value(kind, integer))

/* Writes no NUL; returns the end. */
char *write_address(char *out, uint64_t address);

/* The ending of a noun that follows `count`. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
