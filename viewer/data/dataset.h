/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table of observations with named columns, from a CSV file or from the database. */
#ifndef EARVIEW_DATA_DATASET_H
#define EARVIEW_DATA_DATASET_H

#include "viewer/support/containers.h"

#define NO_COLUMN SIZE_MAX

typedef LIST(char *) text_list;

typedef LIST(const char *) cell_list;

struct record {
    size_t line; /* in its file, or else its run's number */
    size_t cell_count;
    const char **cells; /* any may be NULL, and those at the end absent */
};

struct dataset {
    const char *path;
    const char *record_noun; /* "line" or "run" */
    text_list names;
    LIST(struct record) records;
    LIST(char *) blocks; /* hold the cells; the last has `room` bytes left at its start */
    size_t room;
    char decimal_mark; /* where a column does not show its own; 0: not known */
};

void text_list_free(text_list *list);
void dataset_free(struct dataset *data);

/* A copy that is safe to print, and lasts as long as the dataset. */
char *dataset_keep(struct dataset *data, const char *text, size_t length);

/* The cells are from dataset_keep. Empties the list, for the next record. */
void dataset_add_record(struct dataset *data, size_t line, cell_list *cells);

/* Names match whatever their case, and a space is as good as an underscore. */
bool is_same_name(const char *a, const char *b);

/* The first of that name, or NO_COLUMN. */
size_t text_list_find(const text_list *names, const char *name);
size_t dataset_find(const struct dataset *data, const char *name);

/* "" if it is empty. */
const char *dataset_cell(const struct dataset *data, size_t record, size_t column);

/* The functions that return text return NULL, or a message that the caller frees. */

char *dataset_require(const struct dataset *data, const char *name, size_t *column);

/* Fills in one number for each record; NAN for an empty cell. */
char *dataset_numbers(const struct dataset *data, size_t column, double *numbers);

/* "PATH: line 7: column x: 'CELL' CAUSE" */
char *dataset_blame(const struct dataset *data, size_t record, size_t column, const char *cause);

#endif
