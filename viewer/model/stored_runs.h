/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A database knows what its columns are, so a model of its runs needs no options. */
#ifndef EARVIEW_MODEL_STORED_RUNS_H
#define EARVIEW_MODEL_STORED_RUNS_H

#include "viewer/db/export.h"
#include "viewer/model/study.h"

/* Reads the data, and fills in the study's empty lists. Returns NULL, or a message that the caller
   frees. */
char *load_stored_runs(struct study *study, const char *path, struct scope_choice scope);

/* Names the inputs that no option has named. */
void name_stored_inputs(struct runs *runs, const struct dataset *data);

#endif
