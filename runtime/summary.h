/* SPDX-License-Identifier: MIT */
/* What the trace and the user are told about the run. */
#ifndef EAR_SUMMARY_H
#define EAR_SUMMARY_H

#include "runtime/recorder.h"
#include "runtime/settings.h"

/* Defines the INFO rows that are known at the start. */
void ear_describe_run(enum ear_event event);

/* Those in which a forked child differs from its parent. */
void ear_describe_child(void);

/* The line at exit: what was written and what to type next, or why there are no samples. */
void ear_say_outcome(const struct ear_totals *totals);

#endif
