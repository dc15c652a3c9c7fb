/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints one table as text, CSV or JSON. Only text is held back, to find its widths. */
#ifndef EARVIEW_REPORT_PRINTER_H
#define EARVIEW_REPORT_PRINTER_H

#include "viewer/report/options.h"
#include "viewer/report/sheet.h"

struct printed_column {
    char *name;
    char *lead; /* what comes before its values in JSON */
    size_t lead_length;
};

/* Set `format` and `out` in a zeroed printer, add the columns, then the values row by row. */
struct printer {
    enum format format;
    FILE *out;
    struct sheet sheet;
    bool is_record; /* it has one row, which JSON gives as an object of several lines */
    LIST(struct printed_column) columns;
    LIST(char) pending; /* CSV or JSON that is not written yet */
    size_t filled, rows;
    struct column_run {
        size_t first, count;
    } spare[SHEET_MAX_COLUMNS];
    size_t spare_count;
};

/* Programs get the name. People get the title, or else the name, and the evidence if there is any.
 */
void printer_add_column(struct printer *printer, const char *name, const char *title,
                        const char *evidence, bool numeric);

/* With a result, its evidence; or else that of single samples. */
void printer_add_known_column(struct printer *printer, const struct trace *trace,
                              const struct result *result, enum column column);

/* Names a column to leave out of text that is too wide; the first named goes first. */
void printer_can_spare(struct printer *printer, const char *name);

/* The same for `count` columns that go together, from the named one on. */
void printer_can_spare_run(struct printer *printer, const char *name, size_t count);

void printer_add(struct printer *printer, struct value value);

/* Prints what is left, and frees the printer. */
void printer_finish(struct printer *printer);

#endif
