/* SPDX-License-Identifier: MIT */
/* What sweeps.h works with. It lies in the model, since the program's stack may be small. */
#ifndef EAR_EXACT_STREAMS_H
#define EAR_EXACT_STREAMS_H

#include "runtime/exact/sites.h"

#define EXACT_KEPT_VISITS 256

/* One site's accesses. */
struct exact_stream {
    struct exact_site *site;
    uintptr_t address; /* of its next access */
    size_t turn;       /* likewise */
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
};

/* A stream's accesses to one line. */
struct exact_line_visit {
    struct exact_site *site;
    uintptr_t address;
    uint64_t bytes, starts;
    uint32_t count; /* 0: one access, which straddles */
    int32_t stamp;
    uint64_t advance; /* in a round */
};

#endif
