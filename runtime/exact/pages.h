/* SPDX-License-Identifier: MIT */
/* What threads have done to memory, kept by the page. A page here is 64 lines, and a mask of lines
   has a bit for each. */
#ifndef EAR_EXACT_PAGES_H
#define EAR_EXACT_PAGES_H

#include "runtime/exact/accounts.h"
#include "runtime/exact/arena.h"

#define EXACT_PAGE_LINES 64u
#define EXACT_ZONE_PAGES ((uint64_t)1 << 16)
#define EXACT_ZONES ((uint64_t)1 << 20)
#define EXACT_WIDTHS 4

/* What all threads share. */
struct exact_page {
    _Alignas(64) struct exact_account *_Atomic first_toucher; /* null: not touched */
    _Atomic uint64_t number;                                  /* each visitor stores it */
    /* Lines, in `epoch`, as far as threads have ended it. */
    uint64_t touched, touched_by_several, written;
    struct exact_page *next_contended;
    uint32_t epoch;
    exact_lock lock;
    bool is_listed, has_been_cut; /* the second: part of it has been cleared */
    _Atomic bool has_several_visitors;
};

/* One thread's. Another that frees the memory clears its bits, under the page's lock. Every thread
   may have one for every page, so it is small. */
struct exact_visit {
    uint64_t next_unmerged;   /* a page's number, plus 2; 1: there is none; 0: not listed */
    uint64_t touched, merged; /* lines, in `epoch` */
    /* A bit for each element that it has read. There are `width` planes of a byte for each line.
       The first has the elements at multiples of 8, the next at odd multiples of 4, and so on. */
    uint8_t *elements;
    uint32_t epoch;
    uint8_t width;
    bool is_known;
    uint16_t last_misses; /* two lines, each plus 2, the later one in the low byte */
};

/* Lines. These lie apart, and so take no memory where a thread only reads. */
struct exact_writes {
    uint64_t unmerged, earlier;
};

struct exact_zone {
    struct exact_visit visits[EXACT_ZONE_PAGES];
    struct exact_writes writes[EXACT_ZONE_PAGES];
};

struct exact_visits {
    struct exact_zone *_Atomic zones[EXACT_ZONES];
    struct exact_zone unread; /* stands in where there is no memory */
    uint64_t unmerged;        /* as next_unmerged, or 0 */
    struct spare_planes *spare[EXACT_WIDTHS];
};

/* These return null for a page that has not been touched. */
struct exact_page *exact_find_page(uint64_t page);

static inline struct exact_visit *exact_find_visit(const struct exact_visits *visits, uint64_t page)
{
    struct exact_zone *zone = atomic_load_explicit(
        &visits->zones[page / EXACT_ZONE_PAGES % EXACT_ZONES], memory_order_acquire);
    size_t index = page % EXACT_ZONE_PAGES;
    return zone && zone->visits[index].is_known ? &zone->visits[index] : NULL;
}

static inline struct exact_writes *exact_writes_of(const struct exact_visit *visit, uint64_t page)
{
    return &((struct exact_zone *)(visit - page % EXACT_ZONE_PAGES))
                ->writes[page % EXACT_ZONE_PAGES];
}

/* For a page that has been visited. */
struct exact_page *exact_page_at(uint64_t page);

/* For a page that it does not find. */
struct exact_visit *exact_begin_visit(struct exact_model *model, uint64_t number,
                                      struct exact_account *account);

/* Before it is changed in the model's epoch, a visit goes on the list of those to be merged. */
void exact_list_visit(struct exact_model *model, struct exact_visit *visit, uint64_t page);
struct exact_visit *exact_take_unmerged(struct exact_visits *visits, uint64_t *page);

/* Moves `page` on to the first below `end` that has been touched. */
struct exact_page *exact_next_page(uint64_t *page, uint64_t end);

/* Turns a mask of 64ths of a line into a byte for each plane. */
uint64_t exact_to_planes(uint64_t mask);

/* The elements of a line, in that form. */
uint64_t exact_elements_of(const struct exact_visit *visit, unsigned line);

/* `starts` is a mask of 64ths of the line with this number. */
void exact_add_elements(struct exact_model *model, struct exact_visit *visit, uint64_t number,
                        uint64_t starts);

/* With the page locked, and marked as cut. `planes` is as from exact_to_planes. */
void exact_clear_elements(struct exact_visit *visit, unsigned line, uint64_t planes);
void exact_clear_page(struct exact_visit *visit);

/* A byte of the first plane, as a mask of 64ths. */
extern uint64_t exact_from_plane[256] __attribute__((visibility("hidden")));
void exact_prepare_planes(void);

/* For a forked child. */
void exact_forget_pages(void);

#endif
