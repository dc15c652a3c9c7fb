/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers as spreadsheets write them: 1234.5, 1,234.5, 1.234,5, 1 234,5 or 1,2345E+03. */
#ifndef EARVIEW_DATA_NUMBER_H
#define EARVIEW_DATA_NUMBER_H

#include <stdbool.h>

/* NAN unless all of `text` is a finite number with that decimal mark. */
double number_from(const char *text, char decimal_mark);

/* '.' or ',' if `text` is a number only with that mark; else 0. */
char decimal_mark_of(const char *text);

/* Empty, or one of the usual words for that, such as NA. */
bool is_missing_value(const char *text);

#endif
