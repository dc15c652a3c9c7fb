/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sentences that reports and screens share. */
#ifndef EARVIEW_REPORT_REPORT_H
#define EARVIEW_REPORT_REPORT_H

#include "viewer/trace/trace.h"

/* How much of the run the trace speaks for. The caller frees the text. */
char *describe_coverage(const struct trace *trace);

/* Why a result has no rows. */
const char *describe_emptiness(const struct trace *trace);

/* Without its folder; never NULL. */
const char *program_name(const struct trace *trace);

#endif
