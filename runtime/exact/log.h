/* SPDX-License-Identifier: MIT */
/* Runs a thread's log through its model. */
#ifndef EAR_EXACT_LOG_H
#define EAR_EXACT_LOG_H

#include "runtime/exact/model.h"

/* Takes the accesses before `end`, and the repeats among them. */
void exact_run_log(struct exact_model *model, const struct ear_logged *end);

#endif
