/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The JSON that `earview model` prints. */
#ifndef EARVIEW_MODEL_JSON_H
#define EARVIEW_MODEL_JSON_H

#include <jansson.h>
#include <math.h>

/* Null for NAN. */
static inline json_t *json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

/* Takes over `document`. */
static inline void json_print(json_t *document)
{
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
    putchar('\n');
    json_decref(document);
}

#endif
