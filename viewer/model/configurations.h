/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs of runs that have not been made. */
#ifndef EARVIEW_MODEL_CONFIGURATIONS_H
#define EARVIEW_MODEL_CONFIGURATIONS_H

#include "viewer/model/validation.h"

/* Fills one prediction for each record of `wanted`. An input of the model that `wanted` has no
   column for follows a power law in the numeric columns that it shares with `data`; then
   `is_inferred` is set. Returns NULL, or a message that the caller frees. */
char *predict_configurations(const struct verdict *verdict, const struct dataset *data,
                             const struct dataset *wanted, double *predictions, bool *is_inferred);

/* For each record of `wanted`, whether one of its numbers is beyond all those of its column in
   `data`. The caller frees it. */
bool *find_outside(const struct dataset *data, const struct dataset *wanted);

#endif
