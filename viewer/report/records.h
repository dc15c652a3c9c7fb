/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values as programs read them: CSV and JSON. */
#ifndef EARVIEW_REPORT_RECORDS_H
#define EARVIEW_REPORT_RECORDS_H

#include <string.h>

#include "viewer/query/value.h"

/* More than the bytes that either form takes, with what parts it from the next. */
static inline size_t record_room(struct value value)
{
    return 400 + (value.kind == VALUE_TEXT ? sizeof "\\uFFFD" * strlen(value.text) : 0);
}

/* These return the end, and need not put a NUL there. */
char *csv_value(char *out, struct value value);
char *json_value(char *out, struct value value);

#endif
