/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The runs of a database as one table: a row for each, with its parameters and results. */
#ifndef EARVIEW_DB_EXPORT_H
#define EARVIEW_DB_EXPORT_H

#include "viewer/data/dataset.h"
#include "viewer/db/database.h"

#define RUNTIME_NAME "runtime_s"
#define THREADS_NAME "threads"
#define PROCESSES_NAME "processes"
/* The columns that every run has. */
#define RUN_COLUMNS "run", "program", "host", "engine", "started"

/* Any can be NULL. With no region or function, it is all of a run's regions together. */
struct scope_choice {
    const char *program, *region, *function;
};

struct stored_runs {
    struct dataset data;
    text_list parameters, counters; /* the names of those of its columns */
};

/* Returns NULL, or a message that the caller frees. Either way, free the runs. */
char *db_export(struct stored_runs *stored, const char *path, struct scope_choice scope);
void stored_runs_free(struct stored_runs *stored);

#endif
