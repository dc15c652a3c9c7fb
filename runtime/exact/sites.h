/* SPDX-License-Identifier: MIT */
/* What a thread knows of the sites in its log: their shape, and the account of their accesses. */
#ifndef EAR_EXACT_SITES_H
#define EAR_EXACT_SITES_H

#include "runtime/exact/accounts.h"
#include "runtime/exact/layout.h"
#include "runtime/exact/spans.h"

/* An entry for each 32 bytes of a megabyte of code; no two notes are nearer than that. */
#define EXACT_SITES 32768u
#define EXACT_NOTE_SPACING 32u
#define EXACT_SITE_RECEIVERS 4u

struct exact_site {
    /* What an L1 hit needs. */
    _Alignas(128) uint64_t note;
    uint64_t low, span; /* the addresses that `account` is known to hold for */
    struct exact_account *account;
    char *uses;             /* the model's first, of its kind */
    uint64_t reach;         /* its size, less one */
    uint64_t bytes, starts; /* as in a use, at the start of a line of 64 bytes */

    uintptr_t shift; /* of that span, as in layout.h */
    uint64_t last_miss, last_stride;
    struct exact_account *by_receiver[EXACT_SITE_RECEIVERS]; /* for such blocks */
    uint32_t id;
    uint8_t element_size;
    uint8_t lists;      /* a bit for each exact_site_list that it is on */
    uint8_t block_kind; /* of the last span */
    bool is_store;
};

/* Sites by how long their span holds. */
enum exact_site_list { EXACT_BRIEF, EXACT_KEPT, EXACT_SITE_LISTS };

struct exact_sites {
    struct exact_site entries[EXACT_SITES];
    /* The last one found in this batch. */
    struct exact_block {
        uintptr_t start, size, shift;
        uint32_t receiver;
    } block;
    const struct ear_region *region;
    uint32_t unloaded_modules, list_lengths[EXACT_SITE_LISTS];
    size_t checked_spans; /* since they were last forgotten */
    struct exact_spans spans;
    struct exact_site *lists[EXACT_SITE_LISTS][EXACT_SITES];
};

static inline struct exact_site *exact_site_of(struct exact_sites *sites, uint64_t note)
{
    return (struct exact_site *)((char *)sites->entries +
                                 (note & (uint64_t)(EXACT_SITES - 1) * EXACT_NOTE_SPACING) *
                                     (sizeof(struct exact_site) / EXACT_NOTE_SPACING));
}

static inline struct exact_use *exact_use_of(const struct exact_site *site, size_t slot)
{
    return (struct exact_use *)(site->uses + slot * EAR_LINE_SIZE);
}

/* Makes the note's entry hold for this address. False if the access must be left out. */
bool exact_resolve_site(struct exact_model *model, uint64_t note, uintptr_t address);

static inline bool exact_site_holds(const struct exact_site *site, uint64_t note, uintptr_t address)
{
    return site->note == note && address - site->low < site->span;
}

/* Makes the site hold for a block, if that is like one that it has been in. */
static inline bool exact_enter_block(const struct exact_block *block, struct exact_site *site)
{
    struct exact_account *account = site->by_receiver[block->receiver % EXACT_SITE_RECEIVERS];
    if (!account || account->receiver != block->receiver)
        return false;
    site->account = account;
    site->low = block->start;
    site->span = block->size;
    site->shift = block->shift;
    return true;
}

/* Whether it has been in a small block in this batch, and so may go on to another. */
static inline bool exact_is_following_links(const struct exact_site *site)
{
    return site->block_kind == EXACT_SMALL_BLOCK && site->span;
}

/* Returns whether the address is in the block that it has found. */
static inline bool exact_note_block(struct exact_block *block, const struct exact_layout *layout,
                                    struct ear_found_block found, uintptr_t address)
{
    *block = (struct exact_block){found.start, found.size, exact_heap_shift(layout, address),
                                  found.tag >> EAR_RECEIVER_SHIFT};
    return address - found.start < found.size;
}

/* Since the last batch, blocks may have been freed and the region may have changed. */
void exact_begin_batch(struct exact_model *model);

/* For a logged access whose site has been resolved. */
struct ear_access exact_access_of(const struct ear_logged *logged);

#endif
