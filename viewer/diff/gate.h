/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview diff --fail-above. Functions that return a text return NULL, or a message to free. */
#ifndef EARVIEW_DIFF_GATE_H
#define EARVIEW_DIFF_GATE_H

#include "viewer/diff/comparison.h"
#include "viewer/report/options.h"

bool gate_is_set(const struct options *options);

/* How the two runs differ, in a way that makes their totals unlike. */
char *describe_mismatch(const struct trace *trace);

/* Why a verdict on these traces would mean nothing. Ask after the comparison, which can find
 * damage. */
char *gate_refusal(const struct comparison *comparison, const struct trace *trace,
                   const struct options *options);

/* Says on stderr what passed a limit, and returns whether anything did. */
bool gate_fails(const struct comparison *comparison, const struct options *options);

#endif
