/* SPDX-License-Identifier: MIT */
/* Which region each thread is in. Safe in hooks. */
#ifndef EAR_REGIONS_H
#define EAR_REGIONS_H

#include <stdatomic.h>

#include "runtime/abi.h"
#include "runtime/settings.h"
#include "runtime/table.h"

struct ear_thread;

/* One path of nested regions. */
struct ear_region {
    struct ear_entry entry;
    const struct ear_region *parent;
    uint32_t id;
    struct ear_selection selection;
    _Atomic bool is_brief; /* when last timed */
    uint64_t recent_ticks; /* the timeline's */
};

struct ear_thread_regions {
    const struct ear_region *current; /* null: not recording */
    uint32_t depth;
    int64_t last_ticket;
    struct {
        int64_t ticket;
        const struct ear_region *outer;
    } stack[EAR_MAX_REGION_DEPTH];
    /* Of eartrace_begin, whether it began a region or not. The count may pass the limit. */
    int64_t open_tickets[EAR_MAX_REGION_DEPTH];
    uint64_t open_count;

    /* The time in outermost regions. The recorder reads the atomic ones. */
    _Atomic uint64_t covered_ticks, entered_ticks;
    uint32_t entries, timing_weight;
    struct ear_region *timed;
};

/* A site is chosen when it has an id, and its kind is on here. */
struct ear_region_rules {
    bool takes_marked, takes_parallel, takes_all;
};

void ear_set_region_rules(struct ear_region_rules rules);

/* `clauses` are the site's own, as the engine has checked them. */
void ear_choose_region_site(struct ear_region_site *site, struct ear_selection clauses);

/* Puts the calling thread where it belongs outside any region of its own. */
void ear_regions_start_thread(struct ear_thread *thread);

/* Returns a ticket for ear_end_region. */
int64_t ear_begin_region(struct ear_thread *thread, const struct ear_region_site *site);
void ear_end_region(struct ear_thread *thread, int64_t ticket);

/* The same for calls that pair up by their order alone. A spare close is ignored. */
void ear_open_region(struct ear_thread *thread, const struct ear_region_site *site);
void ear_close_region(struct ear_thread *thread);

/* Notes the open regions in `mark`, or after a jump ends those begun since. */
void ear_pass_setjmp(struct ear_thread *thread, bool has_jumped, int64_t *mark);

/* For a thread that joins a team started in `region`, which may be null. */
void ear_inherit_region(struct ear_thread *thread, const struct ear_region *region);

uint64_t ear_covered_ticks(struct ear_thread_regions *regions);
bool ear_any_region_entered(void);

#endif
