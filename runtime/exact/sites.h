/* SPDX-License-Identifier: MIT */
/* What a thread knows of the sites in its log: their shape, and the account of their accesses. */
#ifndef EAR_EXACT_SITES_H
#define EAR_EXACT_SITES_H

#include "runtime/exact/accounts.h"
#include "runtime/objects/objects.h"

#define EXACT_SITES 2048u
#define EXACT_SPANS 8u
#define EXACT_SITE_RECEIVERS 4u

struct exact_site {
    /* What an L1 hit needs. */
    _Alignas(256) uint64_t note;
    uint64_t low, span; /* the addresses that `account` is known to hold for, in this batch */
    struct exact_account *account;
    char *uses;             /* the model's first, of its kind */
    uint64_t reach;         /* its size, less one */
    uint64_t bytes, starts; /* as in a use, at the start of a line of 64 bytes */

    uintptr_t shift; /* of that span, as in layout.h */
    uint64_t last_miss, last_stride;
    uint64_t all_starts; /* of a line full of aligned elements */
    uint32_t element_size, id;
    const struct ear_loaded_module *module;
    bool is_in_batch, is_in_small_block;
    /* The accounts of small blocks, by their receiver. */
    struct exact_receiver {
        uint32_t number;
        struct exact_account *account;
    } receivers[EXACT_SITE_RECEIVERS];
    struct ear_recent_object object;
};

struct exact_sites {
    struct exact_site entries[EXACT_SITES];
    struct exact_site *in_batch[EXACT_SITES];
    uint32_t in_batch_count;
    /* The last ones found in this batch. */
    struct ear_found_block small_block;
    struct exact_span {
        struct ear_span span;
        uintptr_t shift;
    } spans[EXACT_SPANS];
    size_t span_count;
};

/* No two notes are nearer than this. */
static inline struct exact_site *exact_site_of(struct exact_sites *sites, uint64_t note)
{
    const size_t spacing = 32;
    return (struct exact_site *)((char *)sites->entries +
                                 (note & (EXACT_SITES - 1) * spacing) *
                                     (sizeof(struct exact_site) / spacing));
}

static inline struct exact_use *exact_use_of(const struct exact_site *site, size_t slot)
{
    return (struct exact_use *)(site->uses + slot * EAR_LINE_SIZE);
}

static inline bool exact_site_holds(const struct exact_site *site, uint64_t note, uintptr_t address)
{
    return site->note == note && address - site->low < site->span;
}

/* Makes the note's entry hold for this address. False if the access must be left out. */
bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address);

/* The same for a site that goes from one small block to another like it; else false. */
static inline bool exact_enter_small_block(struct exact_sites *sites, struct exact_site *site,
                                           uintptr_t address)
{
    struct ear_found_block *block = &sites->small_block;
    if (!site->is_in_small_block)
        return false;
    /* Most nodes start in the granule of the access or in the one before. */
    for (size_t back = 0; address - block->start >= block->size && back < 2; back++)
        *block = ear_small_block_in(address - back * EAR_SMALL_GRANULE);
    if (address - block->start >= block->size)
        *block = ear_find_small_block(address);
    uint32_t number = block->tag >> EAR_RECEIVER_SHIFT;
    const struct exact_receiver *known = &site->receivers[number % EXACT_SITE_RECEIVERS];
    if (!block->size || known->number != number || !known->account)
        return false;
    site->account = known->account;
    site->low = block->start;
    site->span = block->size;
    return true;
}

/* After a batch, blocks may be freed and the region may change. */
void exact_end_batch(struct exact_sites *sites);

/* For a logged access whose site has been resolved. */
struct ear_access exact_access_of(const struct ear_logged *logged);

#endif
