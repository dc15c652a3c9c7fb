/* SPDX-License-Identifier: MIT */
/* The ranges of addresses that a thread has found objects for. Large code has far more sites than
   objects, so it is these that are checked between batches. */
#ifndef EAR_EXACT_SPANS_H
#define EAR_EXACT_SPANS_H

#include "runtime/objects/objects.h"

#define EXACT_BRIEF_SPANS 8u
#define EXACT_KEPT_SPANS 64u

/* Most heap blocks have no object of their own, and share that of their receiver. */
enum exact_block_kind { EXACT_NO_BLOCK, EXACT_SMALL_BLOCK, EXACT_LARGE_BLOCK };

struct exact_span {
    struct ear_span span;
    uintptr_t shift; /* as in layout.h */
    enum exact_block_kind block_kind;
    bool is_kept; /* else it holds only for this batch */
};

struct exact_spans {
    size_t kept_count, brief_count; /* the second goes round */
    struct exact_span kept[EXACT_KEPT_SPANS], brief[EXACT_BRIEF_SPANS];
    struct exact_span_source {
        struct ear_recent_object recent;
        struct ear_thread *stack_owner;
    } sources[EXACT_KEPT_SPANS];
};

const struct exact_span *exact_find_span(struct exact_spans *spans, struct ear_thread *thread,
                                         uint32_t site, uintptr_t address);

bool exact_kept_spans_hold(const struct exact_spans *spans);

#endif
