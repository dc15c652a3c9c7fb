/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The runs of a database as one table: a row for each, with its parameters and results. */
#ifndef EARVIEW_DB_EXPORT_H
#define EARVIEW_DB_EXPORT_H

#include "viewer/data/dataset.h"
#include "viewer/db/database.h"

#define RUNTIME_NAME "runtime_s"
/* The columns that every run has. */
#define RUN_COLUMNS "run", "program", "host", "engine", "started"

/* Any can be NULL. With no region or function, it is all of a run's regions together. */
struct scope_choice {
    const char *program, *region, *function;
};

/* Adds to `counters`, unless that is NULL, those that most of the runs have. Returns NULL, or a
   message that the caller frees. Either way, free the dataset. */
char *db_export(struct dataset *data, text_list *counters, const char *path,
                struct scope_choice scope);

#endif
