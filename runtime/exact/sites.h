/* SPDX-License-Identifier: MIT */
/* What a thread knows of the sites in its log: their shape, and the account of their accesses. */
#ifndef EAR_EXACT_SITES_H
#define EAR_EXACT_SITES_H

#include "runtime/exact/accounts.h"
#include "runtime/objects/objects.h"

#define EXACT_SITES 2048u
#define EXACT_RECEIVERS 256u

/* What an L1 hit needs. */
struct exact_site {
    _Alignas(64) uint64_t note;
    uint64_t low, span; /* the addresses that `account` is known to hold for, in this batch */
    struct exact_account *account;
    uint64_t mask;         /* its bytes, at the start of a line */
    uint64_t grain;        /* log2 of the size of an element, in 64ths of a line */
    uint32_t offset_limit; /* below this offset it lies in one line; 0: never take the short way */
    uint32_t kind;         /* 1 for a store */
    uint32_t size;
};

/* The rest, at the same index. */
struct exact_site_facts {
    uint64_t last_miss;
    int64_t last_stride;
    struct ear_site *site;
    const struct ear_loaded_module *module;
    uint32_t id;
    bool is_in_batch, was_in_small_block;
    struct ear_recent_object object;
};

struct exact_sites {
    struct exact_site hot[EXACT_SITES];
    struct exact_site_facts facts[EXACT_SITES];
    uint16_t in_batch[EXACT_SITES];
    uint32_t in_batch_count;
    struct exact_receiver {
        uint32_t number, object;
    } receivers[EXACT_RECEIVERS];
};

/* No two notes are nearer than this. */
static inline size_t exact_site_index(uint64_t note)
{
    return note / 32 % EXACT_SITES;
}

/* Makes the note's entry hold for this address. False if the access must be left out. */
bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address);

/* After a batch, blocks may be freed and the region may change. */
void exact_end_batch(struct exact_sites *sites);

/* For a logged access whose site has been resolved. */
struct ear_access exact_access_of(const struct ear_logged *logged);

#endif
