/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The forms in which other tools can read a trace. */
#ifndef EARVIEW_EXPORT_EXPORT_H
#define EARVIEW_EXPORT_EXPORT_H

#include <stdio.h>

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

/* CSV or JSON: a row for each selected sample, in the order of the trace. */
void events_write(struct trace *trace, const struct selection *selection, bool json, FILE *out);

/* A flat profile, with an event type for each count that the trace knows. */
void callgrind_write(struct trace *trace, const struct selection *selection, FILE *out);

#endif
