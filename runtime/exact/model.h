/* SPDX-License-Identifier: MIT */
/* One thread's caches and TLBs, and what it has touched. doc/internals.md has the whole picture.

   Nothing in this folder but hooks.c is safe in hooks. */
#ifndef EAR_EXACT_MODEL_H
#define EAR_EXACT_MODEL_H

#include "runtime/exact/accounts.h"
#include "runtime/exact/layout.h"
#include "runtime/exact/pages.h"
#include "runtime/exact/reuse.h"
#include "runtime/exact/sampler.h"
#include "runtime/exact/sites.h"
#include "runtime/exact/streams.h"
#include "runtime/geometry.h"

#define EXACT_LOG_LENGTH 2048
#define EXACT_WAITING_MISSES 64
#define EXACT_SAMPLERS 64u
#define EXACT_REPEATS 256
#define EXACT_WRITTEN_OUT 512
#define EXACT_GROUP 16
#define EXACT_L1_SLOTS 16384u
#define EXACT_TLB_SLOTS 4096u
#define EXACT_NO_SLOT UINT32_MAX
#define EXACT_LINE_HINTS 16384u
#define EXACT_PAGE_HINTS 1024u
#define EXACT_DETAILS 8192u

/* An access of 64 bytes can touch three lines, and each takes a stamp. */
#define EXACT_STAMPS_PER_ACCESS 4

/* A logged note may carry, this far up, a size in place of its site's. */
#define EXACT_SIZE_SHIFT 48

struct exact_sets {
    uint64_t count, mask;  /* the second is one less */
    uint32_t ways, stride; /* the slots of a set: whole groups */
    uint32_t bits;         /* the trailing zeros of `count` */
};

struct exact_machine {
    struct exact_sets sets[EAR_STORES];
    unsigned line_bits, page_bits;
    uint64_t element_starts[9]; /* in a line full of aligned elements, by their size */
    struct exact_layout layout;
    uintptr_t moved_pages; /* a mask for shifts; 0 if pages are larger than those of the layout */
    int32_t *last_level;   /* shared without a lock: a race costs a set its order, no more */
    const struct exact_loops *loops;
};

extern struct exact_machine exact_machine __attribute__((visibility("hidden")));

/* The loads or the stores of a line in L1 since it was last settled. Masks have a bit for each
   64th of the line. */
struct exact_use {
    uint64_t key;           /* the line's last address; 0: there were none */
    uint64_t bytes, starts; /* the second: where elements start */
    uint32_t count;
    uint32_t tlb_slot; /* may be stale */
};

struct exact_line {
    uint64_t number;
    struct exact_account *fetcher;
    struct exact_visit *visit;
    uint64_t used; /* since it was fetched, as far as settled */
};

/* An L1 miss on its way down, with what the line that it replaced had not yet settled. */
struct exact_miss {
    _Alignas(64) struct exact_use old_uses[2];
    const struct exact_account *old_users[2];
    struct exact_site *site;
    struct exact_account *account;
    uintptr_t address, moved_address; /* its access's first in this line; as in layout.h */
    uint64_t *count;                  /* its account's first, or the next if it is streamed */
    uint32_t slot;
    enum ear_level level;
};

/* What a thread did to a line in an epoch, by kind. */
struct exact_detail {
    uint64_t line, epoch;
    uint64_t bytes[2], counts[2];
    const struct exact_account *first_users[2];
};

/* A sweep of which only the first two turns are in the log. */
struct exact_repeat {
    const struct ear_logged *first;
    uint64_t sites, turns;
};

/* A hand-over matters only if another thread then frees or names memory. After many that did not,
   a thread only counts them, and leaves them to the other one. */
struct exact_hand_overs {
    _Alignas(64) _Atomic uint64_t put_off;
    _Atomic uint64_t settled;
    _Atomic uint32_t unneeded;
    bool is_lazy; /* it is counted in exact_lazy_models */
};

struct exact_model {
    struct exact_model *next;
    exact_lock lock;
    struct ear_thread *thread; /* null once that has ended */
    struct ear_state *state;   /* that thread's */
    uint32_t thread_id;
    _Atomic uint64_t end_number; /* its place among the ended ones; else 0 */
    struct exact_hand_overs hand_overs;
    struct exact_arena arena;
    struct exact_accounts accounts; /* a later thread may have the same id */
    uint32_t epoch;
    struct exact_visits visits;
    _Alignas(64) struct exact_detail details[EXACT_DETAILS];

    /* From here on, zeroed for each new thread. Arrays have their largest size, so that one pointer
       finds them all; most of their pages are never touched. */
    _Alignas(4096) const struct ear_region *region; /* null: not counting */
    int32_t event;                                  /* that region's */
    bool has_company;
    uint16_t core;
    int32_t now, settled; /* stamps: the next, and the first that may not be settled */
    struct exact_miss *next_miss;
    enum ear_tlb last_tlb_miss;
    uint32_t sweep_delay, sweep_backoff;
    /* By region, so that a late and short one has samples too. */
    struct exact_sampler access_samplers[EXACT_SAMPLERS], event_samplers[EXACT_SAMPLERS];
    int32_t *stlb;

    /* L1 and the first TLB stamp each slot with its last use, so that a hit moves nothing. The
       other levels keep each set's tags in order of use. */
    _Alignas(64) int32_t l1_tags[EXACT_L1_SLOTS];
    int32_t l1_stamps[EXACT_L1_SLOTS], tlb_tags[EXACT_TLB_SLOTS], tlb_stamps[EXACT_TLB_SLOTS];
    uint64_t tlb_pages[EXACT_TLB_SLOTS];
    struct exact_use uses[EXACT_L1_SLOTS][2]; /* loads first */
    const struct exact_account *first_users[EXACT_L1_SLOTS][2];
    struct exact_line lines[EXACT_L1_SLOTS]; /* as of the last miss that is not waiting */
    /* The slot where each was last seen. */
    uint16_t line_hints[EXACT_LINE_HINTS], page_hints[EXACT_PAGE_HINTS];

    struct exact_sites sites;
    struct exact_reuse reuse;
    struct exact_miss misses[EXACT_WAITING_MISSES];
    struct exact_repeat repeats[EXACT_REPEATS];
    size_t repeat_count, repeated_turns;
    size_t done_entries, done_repeats; /* that the recorder has run ahead of the thread */
    uint64_t emptied_ticks;
    struct exact_sweep sweep;
    _Alignas(64) struct ear_logged log[EXACT_LOG_LENGTH];
    struct ear_logged written_out[EXACT_WRITTEN_OUT]; /* turns of a repeat */
    int32_t l2[];                                     /* and then the second TLB */
};

static inline uint32_t exact_slots_of(enum ear_store store)
{
    return (uint32_t)exact_machine.sets[store].count * exact_machine.sets[store].stride;
}

/* Without memory, tracing has stopped, and it returns one that nothing will read. */
static inline struct exact_visit *exact_visit_for(struct exact_model *model, uint64_t page,
                                                  struct exact_account *account)
{
    struct exact_visit *visit = exact_find_visit(&model->visits, page);
    return __builtin_expect(visit != NULL, 1) ? visit : exact_begin_visit(model, page, account);
}

/* Builds exact_machine. Returns why it cannot, or null. */
const char *exact_build_machine(const struct ear_geometry *geometry);

/* A model with cold caches for a new thread, or null. */
struct exact_model *exact_take_model(struct ear_thread *thread);

/* Its lines have been settled. */
void exact_give_up_model(struct exact_model *model);

/* The list only grows. */
struct exact_model *exact_first_model(void);

/* Makes room for more stamps. Its lines have been settled. */
void exact_restart_stamps(struct exact_model *model);

/* For a forked child. */
void exact_forget_models(void);

#endif
