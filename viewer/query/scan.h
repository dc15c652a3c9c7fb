/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks the selected samples a chunk at a time, reading as little of the file as it can. */
#ifndef EARVIEW_QUERY_SCAN_H
#define EARVIEW_QUERY_SCAN_H

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

/* The columns by which a SUMS chunk is keyed, besides the store flag. */
#define SUM_KEYS (COLUMN(SITE) | COLUMN(OBJECT) | COLUMN(THREAD) | COLUMN(REGION))

/* The selected rows of one chunk, which is loaded in `decoder`. */
struct batch {
    const struct decoder *decoder;
    size_t count;
    uint16_t rows[EAR_MAX_ROWS];
};

struct scanner {
    column_set columns; /* that take_samples reads */
    /* Returns false to end the scan. */
    bool (*take_samples)(void *context, const struct batch *batch);
    /* Optional. Is offered a chunk's sums if each of their rows is wholly in or out of the
       selection; returns false to get the samples after all. */
    bool (*take_sums)(void *context, const struct batch *batch);
    void *context;
};

void scan(struct trace *trace, const struct selection *selection, const struct scanner *scanner);

bool any_sample_selected(struct trace *trace, const struct selection *selection);

#endif
