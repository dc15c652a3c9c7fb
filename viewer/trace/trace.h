/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An open trace: its catalog in memory, and an index of its samples, which stay on disk. */
#ifndef EARVIEW_TRACE_TRACE_H
#define EARVIEW_TRACE_TRACE_H

#include "viewer/trace/catalog.h"

struct segment {
    struct chunk *samples;
    struct chunk *sums; /* NULL if they were lost */
};

struct trace {
    const char *path;
    struct trace_file file;
    struct decoder *decoder;
    struct catalog catalog;
    LIST(struct segment) segments;
    uint64_t samples;
    bool ended;
};

/* Returns NULL, or a message that the caller frees; then there is nothing to close. */
char *trace_open(struct trace *trace, const char *path);
void trace_close(struct trace *trace);

bool trace_is_complete(const struct trace *trace);

/* Says what is wrong with the trace, in a message that the caller frees; NULL if it is complete.
   Queries can find more damage, so ask after them. */
char *trace_warning(const struct trace *trace);

#endif
