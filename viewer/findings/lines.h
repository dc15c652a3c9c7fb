/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cache lines that one thread wrote while another used them, from samples or from exact counts. */
#ifndef EARVIEW_FINDINGS_LINES_H
#define EARVIEW_FINDINGS_LINES_H

#include "viewer/findings/survey.h"

/* What one thread did to a line in one stream. */
struct line_use {
    struct stream *stream;
    uint32_t thread;
    bool is_store;
    uint64_t bytes; /* a bit for each */
    double accesses;
};

struct contended_line {
    uint64_t address;
    LIST(struct line_use) uses; /* by thread */
    double epochs;              /* in which its accesses fall */
    bool is_thin;               /* too few samples to know all the bytes that each thread uses */
};

void for_each_contended_line(struct survey *survey,
                             void (*take)(void *context, const struct contended_line *line),
                             void *context);

#endif
