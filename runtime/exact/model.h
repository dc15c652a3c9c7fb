/* SPDX-License-Identifier: MIT */
/* One thread's caches and TLBs, and what it has touched. doc/internals.md has the whole picture.

   Nothing in this folder but hooks.c is safe in hooks. */
#ifndef EAR_EXACT_MODEL_H
#define EAR_EXACT_MODEL_H

#include "runtime/exact/accounts.h"
#include "runtime/exact/pages.h"
#include "runtime/exact/sampler.h"
#include "runtime/exact/sites.h"
#include "runtime/geometry.h"

#define EXACT_LOG_LENGTH 1024
#define EXACT_GROUP 16
#define EXACT_NO_SLOT UINT32_MAX
#define EXACT_LINE_HINTS 16384u
#define EXACT_PAGE_HINTS 1024u

/* A logged note may carry, this far up, a size in place of its site's. */
#define EXACT_SIZE_SHIFT 48

struct exact_sets {
    uint64_t count;
    uint32_t ways, stride; /* the slots of a set: whole groups */
    uint32_t bits;
    bool is_power_of_two;
};

struct exact_machine {
    struct exact_sets sets[EAR_STORES];
    unsigned line_bits, page_bits;
    int32_t *last_level; /* shared without a lock: a race costs a set its order, no more */
    void (*run)(struct exact_model *model, const struct ear_logged *first,
                const struct ear_logged *end);
};

extern struct exact_machine exact_machine;

/* L1 and the first TLB stamp each slot with its last use, so that a hit moves nothing. The other
   levels keep each set's tags in order of use. */
struct exact_stamped {
    int32_t *tags, *stamps;
};

/* A line in L1. Masks have a bit for each 64th of it. */
struct exact_line {
    /* By kind, loads first: its accesses since it was last settled. */
    struct exact_use {
        uint64_t key; /* its address, plus the grain of `bytes`; 0: there were none */
        uint64_t bytes, count;
        uint64_t tlb_slot; /* may be stale */
    } uses[2];
    uint64_t other_bytes[2], other_elements; /* from accesses of another grain */
    struct exact_account *first_users[2], *fetcher;
    struct exact_visit *visit;
    uint64_t used; /* since it was fetched, as far as settled */
};

/* An L1 miss on its way down. */
struct exact_miss {
    struct ear_logged part; /* of its access, from the first address in this line */
    struct exact_account *account;
    bool is_streamed;
    uint8_t level; /* ear_level */
};

struct exact_model {
    struct exact_model *next;
    exact_lock lock;
    struct ear_thread *thread; /* null once that has ended */
    struct ear_state *state;   /* that thread's */
    uint32_t thread_id;
    _Atomic uint64_t end_number; /* its place among the ended ones; else 0 */

    const struct ear_region *region; /* null: not counting */
    int32_t event;                   /* that region's */
    uint32_t epoch;
    uint16_t core;
    int32_t now;

    struct exact_stamped l1, tlb;
    struct exact_line *lines;
    uint64_t *line_numbers, *tlb_pages, *unsettled; /* by slot; the last has a bit for each */
    int32_t *l2, *stlb;
    size_t cache_bytes; /* of all these, which start at `lines` */

    struct exact_miss *next_miss;
    enum ear_tlb last_tlb_miss;
    struct exact_sampler access_sampler, event_sampler;
    struct exact_reuse *reuse;
    struct exact_detail *details;
    struct exact_visits visits;
    struct exact_accounts accounts;
    struct exact_arena arena;

    /* The slot where each was last seen. */
    uint16_t line_hints[EXACT_LINE_HINTS], page_hints[EXACT_PAGE_HINTS];
    struct exact_sites sites;
    /* An access of 64 bytes can touch three lines. */
    struct exact_miss misses[3 * EXACT_LOG_LENGTH], *l2_misses[3 * EXACT_LOG_LENGTH];
    _Alignas(64) struct ear_logged log[EXACT_LOG_LENGTH];
};

/* Builds exact_machine. Returns why it cannot, or null. */
const char *exact_build_machine(const struct ear_geometry *geometry);

/* A model with cold caches for a new thread, or null. */
struct exact_model *exact_take_model(struct ear_thread *thread);
void exact_give_up_model(struct exact_model *model);

/* The list only grows. */
struct exact_model *exact_first_model(void);

/* Call it before each run, which may take EXACT_LOG_LENGTH accesses. */
void exact_keep_stamps_small(struct exact_model *model);

#endif
