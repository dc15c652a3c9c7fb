/* SPDX-License-Identifier: MIT */
/* Runs a thread's log through its model. */
#ifndef EAR_EXACT_LOG_H
#define EAR_EXACT_LOG_H

#include "runtime/exact/model.h"

/* Takes the accesses before `end` that it has not yet taken, and the repeats among them. */
void exact_run_log(struct exact_model *model, const struct ear_logged *end);

/* How far another thread can run the log, while its own thread adds to it. */
const struct ear_logged *exact_end_of_whole_entries(const struct exact_model *model);

/* For its own thread, which is about to fill it from the start again. */
void exact_restart_log(struct exact_model *model);

#endif
