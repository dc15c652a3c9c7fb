/* SPDX-License-Identifier: MIT */
/* What sweeps.h works with. It lies in the model, since the program's stack may be small. */
#ifndef EAR_EXACT_STREAMS_H
#define EAR_EXACT_STREAMS_H

#include "runtime/exact/sites.h"

#define EXACT_KEPT_TOUCHES 256

/* A site's accesses to one line. */
struct exact_touch {
    struct exact_site *site;
    uintptr_t address; /* the first that they touch there */
    uint64_t bytes, starts;
    uint32_t count;
    int32_t stamp; /* of the last */
};

struct exact_kept_touch {
    struct exact_touch touch;
    uint64_t advance; /* in a round */
};

/* One site's accesses. */
struct exact_stream {
    struct exact_site *site;
    uintptr_t address; /* of its first access to its next line */
    uint64_t passed;   /* the bytes of that access in the line before */
    size_t turn;       /* of that access */
    int64_t step;
    uint64_t stride;        /* the step's size */
    uint64_t bytes, starts; /* of as many accesses as fit in a line, from its start */
    bool straddles;
    bool is_twin; /* it stays in a line where an earlier stream stays too */
};

struct exact_sweep {
    size_t count, turns;
    size_t round; /* the turns after which each stream has moved by whole lines */
    struct exact_stream streams[EAR_MOST_SWEEP_SITES];
    struct exact_kept_touch kept[EXACT_KEPT_TOUCHES];
};

#endif
