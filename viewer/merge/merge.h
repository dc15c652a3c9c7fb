/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes an open trace, which may be made of several files, as one. */
#ifndef EARVIEW_MERGE_MERGE_H
#define EARVIEW_MERGE_MERGE_H

#include "runtime/trace/encode.h"
#include "viewer/trace/trace.h"

/* The result ends properly only if the trace is complete. Returns false if the sink failed. */
bool merge_write(struct trace *trace, bool summary_only, ear_chunk_sink *sink, void *context);

#endif
