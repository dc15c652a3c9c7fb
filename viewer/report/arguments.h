/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the values of options. Each parser returns NULL, or a message that the caller frees. */
#ifndef EARVIEW_REPORT_ARGUMENTS_H
#define EARVIEW_REPORT_ARGUMENTS_H

#include "viewer/report/options.h"

/* Separated by spaces, for the caller to free. */
char *column_names(enum column first, enum column end);

char *parse_format(enum format *format, const char *text);
char *parse_column(enum column *column, const char *kind, enum column first, enum column end,
                   const char *text);

/* The percent sign is optional. */
bool parse_percent(const char *text, double *percent);

/* The rest take lists with commas, and cut up the text. */

/* Adds the keys, or else the measures, that are not in `columns` yet. */
char *parse_columns(enum column *columns, size_t *count, bool keys, char *list);
char *parse_buckets(struct buckets *buckets, char *list);
char *parse_cutoff(struct cutoff *cutoff, char *list);
char *parse_limits(double limits[COLUMN_COUNT], char *list);

#endif
