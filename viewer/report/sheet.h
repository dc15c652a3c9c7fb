/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table of finished texts, which is printed as a report or drawn as a screen. */
#ifndef EARVIEW_REPORT_SHEET_H
#define EARVIEW_REPORT_SHEET_H

#include <stdio.h>

#include "viewer/query/facts.h"
#include "viewer/query/query.h"

#define SHEET_MAX_COLUMNS (COLUMN_COUNT + 20)
#define SHEET_GAP 2

struct sheet_column {
    char *title, *subtitle; /* either can be NULL */
    int width;              /* of its widest text */
    bool numeric;           /* aligned right, and never cut */
    bool hidden;            /* from sheet_print() */
};

/* A run of the sheet's cells. */
struct sheet_row {
    size_t first, count;
};

/* A zeroed sheet is empty. All texts are copied. */
struct sheet {
    size_t column_count;
    struct sheet_column columns[SHEET_MAX_COLUMNS];
    LIST(struct sheet_row) rows;
    LIST(char *) cells;
};

void sheet_free(struct sheet *sheet);

void sheet_add_column(struct sheet *sheet, const char *title, const char *subtitle, bool numeric);

/* With its unit, for the caller to free. */
char *column_title(const struct trace *trace, enum column column);

void sheet_add_row(struct sheet *sheet);

/* These fill the next cell of the last row. */
void sheet_add_text(struct sheet *sheet, const char *text);
void sheet_add_value(struct sheet *sheet, struct value value);

/* Fills an empty sheet with the facts of a run, one a row. */
void sheet_add_facts(struct sheet *sheet, const struct trace *trace);

/* NULL if it is blank. */
const char *sheet_cell(const struct sheet *sheet, size_t row, size_t column);

/* As printed. */
int sheet_width(const struct sheet *sheet);

void sheet_print(const struct sheet *sheet, FILE *out);

#endif
