/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Named values as programs read them: CSV and JSON. */
#ifndef EARVIEW_REPORT_RECORDS_H
#define EARVIEW_REPORT_RECORDS_H

#include <stdio.h>

#include "viewer/query/facts.h"

void csv_write_value(struct value value, FILE *out);

/* Each writes one line. */
void csv_write_names(const fact_list *record, FILE *out);
void csv_write_values(const fact_list *record, FILE *out);

/* Writes one object, with no newline after it. */
void json_write_record(const fact_list *record, bool indented, FILE *out);

#endif
