/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Single samples. Only the first few in some order are kept, however many are selected. */
#ifndef EARVIEW_QUERY_EVENTS_H
#define EARVIEW_QUERY_EVENTS_H

#include "viewer/query/selection.h"
#include "viewer/trace/trace.h"

struct event {
    struct place place;
    uint64_t time, size, weight, flags;
    double latency; /* NAN if it was not timed */
};

enum event_order { EVENTS_EARLIEST, EVENTS_SLOWEST };

struct events {
    LIST(struct event) kept;
    uint64_t selected;
};

/* The caller frees kept.items. */
struct events find_events(struct trace *trace, const struct selection *selection,
                          enum event_order order, bool reverse, size_t limit);

#endif
