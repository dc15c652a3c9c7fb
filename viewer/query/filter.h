/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Filters as people type them, and their translation into a selection. */
#ifndef EARVIEW_QUERY_FILTER_H
#define EARVIEW_QUERY_FILTER_H

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

enum filter_kind {
    FILTER_OBJECT,
    FILTER_FUNCTION,
    FILTER_LINE,
    FILTER_INSTRUCTION,
    FILTER_REGION,
    FILTER_THREAD,
    FILTER_CORE,
    FILTER_RANK,
    FILTER_ADDRESS,
    FILTER_TIME,
    FILTER_MIN_LATENCY,
    FILTER_LOADS,
    FILTER_STORES,
    FILTER_COUNT
};

struct filter_definition {
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
};
extern const struct filter_definition filter_definitions[FILTER_COUNT];

/* For each kind: NULL when it is off, or alternatives separated by commas ("" for a switch). */
struct filter {
    char *texts[FILTER_COUNT];
};

/* Copies `text`. */
void filter_set(struct filter *filter, enum filter_kind kind, const char *text);
void filter_clear(struct filter *filter);

/* Such as "thread 1, loads", for the caller to free; NULL if no filter is on. */
char *filter_describe(const struct filter *filter);

/* Returns NULL, or a message that the caller frees; then `selection` is left empty. */
char *filter_compile(const struct filter *filter, struct trace *trace, struct selection *selection);

#endif
