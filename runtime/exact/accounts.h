/* SPDX-License-Identifier: MIT */
/* The counts of one site, object, thread and region. */
#ifndef EAR_EXACT_ACCOUNTS_H
#define EAR_EXACT_ACCOUNTS_H

#include "runtime/regions.h"
#include "runtime/trace/encode.h"

struct exact_model;

enum exact_count {
    EXACT_ACCESSES,
    /* In pairs: those that are not streamed, and those that are. */
    EXACT_L1_MISSES,
    EXACT_LLC_HITS = EXACT_L1_MISSES + 2,
    EXACT_LLC_MISSES = EXACT_LLC_HITS + 2,
    EXACT_TLB_MISSES = EXACT_LLC_MISSES + 2,
    EXACT_PAGE_WALKS,
    EXACT_USED_PARTS, /* 64ths of a line */
    EXACT_COUNTS
};

/* Reuse is counted by the log2 of the cache size that it needs, with first uses at 0. */
#define EXACT_REUSE_SIZES 48

struct exact_reuse_counts {
    uint64_t hits[EXACT_REUSE_SIZES], misses[EXACT_REUSE_SIZES]; /* of L1, estimated */
};

struct exact_account {
    uint64_t counts[EXACT_COUNTS];    /* the recorder reads them as they grow */
    struct exact_reuse_counts *reuse; /* null: none */
    const struct ear_region *region;  /* null: outside them all, and not written */
    uint32_t site, object, thread;
    uint32_t receiver; /* of the heap blocks that it is for, if any */
    bool is_store;
    struct exact_model *model;
    struct exact_account *next, *next_in_bucket;
    uint64_t written[EXACT_COUNTS]; /* the recorder's */
};

#define EXACT_ACCOUNT_BITS 13

struct exact_accounts {
    struct exact_account *buckets[1u << EXACT_ACCOUNT_BITS];
};

/* In the model's region. Null if there is no memory. */
struct exact_account *exact_account_for(struct exact_model *model, uint32_t site, bool is_store,
                                        uint32_t object);

/* For the recorder. The first writes what has been counted since its last call. */
bool exact_write_totals(struct ear_encoder *encoder);
bool exact_write_reuse(struct ear_encoder *encoder);
void exact_rewind_totals(void);

/* For a forked child. */
void exact_forget_accounts(void);

#endif
