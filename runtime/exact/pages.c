/* SPDX-License-Identifier: MIT */
#include "runtime/exact/pages.h"

#include <string.h>

#include "runtime/exact/model.h"
#include "runtime/memory.h"

#define MAX_WIDTH 8u
#define ZONES_TOGETHER 512

struct spare_planes {
    struct spare_planes *next;
};

static struct exact_page *_Atomic page_zones[EXACT_ZONES];
static _Atomic bool has_zones[EXACT_ZONES / ZONES_TOGETHER];

/* Stands for the planes of any page that a thread has read in full, as most are. */
__extension__ static const uint8_t all_elements[MAX_WIDTH * EXACT_PAGE_LINES] = {
    [0 ... MAX_WIDTH * EXACT_PAGE_LINES - 1] = UINT8_MAX};

static const uint8_t no_elements[MAX_WIDTH * EXACT_PAGE_LINES];

#define EVERY_EIGHTH 0x0101010101010101u

uint64_t exact_from_plane[256];

static uint8_t first_plane(uint64_t mask)
{
    return (uint8_t)((mask & EVERY_EIGHTH) * 0x0102040810204080u >> 56);
}

void exact_prepare_planes(void)
{
    for (unsigned plane = 1; plane < 256; plane++)
        exact_from_plane[plane] = exact_from_plane[plane / 2] << 8 | plane % 2;
}

static size_t zone_of(uint64_t page)
{
    return page / EXACT_ZONE_PAGES % EXACT_ZONES;
}

struct exact_page *exact_find_page(uint64_t page)
{
    struct exact_page *zone = atomic_load(&page_zones[zone_of(page)]);
    return zone && zone[page % EXACT_ZONE_PAGES].first_toucher ? &zone[page % EXACT_ZONE_PAGES]
                                                               : NULL;
}

/* A power of two: that many pages around this one are untouched, or else 1. */
static uint64_t gap_at(uint64_t page)
{
    return !has_zones[zone_of(page) / ZONES_TOGETHER] ? ZONES_TOGETHER * EXACT_ZONE_PAGES
           : !page_zones[zone_of(page)]               ? EXACT_ZONE_PAGES
                                                      : 1;
}

struct exact_page *exact_next_page(uint64_t *page, uint64_t end)
{
    while (*page < end) {
        uint64_t gap = gap_at(*page);
        struct exact_page *found = gap == 1 ? exact_find_page(*page) : NULL;
        if (found)
            return found;
        *page = (*page | (gap - 1)) + 1;
    }
    return NULL;
}

struct exact_page *exact_page_at(uint64_t page)
{
    static struct exact_page unread;
    struct exact_page *zone = atomic_load(&page_zones[zone_of(page)]);
    return zone ? &zone[page % EXACT_ZONE_PAGES] : &unread;
}

static struct exact_visit *visit_at(struct exact_visits *visits, uint64_t page)
{
    struct exact_zone *zone = atomic_load(&visits->zones[zone_of(page)]);
    return &(zone ? zone : &visits->unread)->visits[page % EXACT_ZONE_PAGES];
}

struct exact_visit *exact_begin_visit(struct exact_model *model, uint64_t number,
                                      struct exact_account *account)
{
    size_t zone = zone_of(number);
    if (!model->visits.zones[zone] && !ear_run.failure) {
        ear_map_once((void *_Atomic *)&page_zones[zone],
                     EXACT_ZONE_PAGES * sizeof(struct exact_page));
        model->visits.zones[zone] = ear_map(sizeof(struct exact_zone));
        has_zones[zone / ZONES_TOGETHER] = true;
    }
    struct exact_page *page = exact_page_at(number);
    struct exact_account *first = NULL;
    atomic_store_explicit(&page->number, number, memory_order_relaxed);
    if (!atomic_compare_exchange_strong(&page->first_toucher, &first, account) &&
        first->model != model)
        page->has_several_visitors = true;

    struct exact_visit *visit = visit_at(&model->visits, number);
    if (!visit->elements)
        visit->elements = (uint8_t *)no_elements;
    visit->is_known = true;
    return visit;
}

void exact_list_visit(struct exact_model *model, struct exact_visit *visit, uint64_t page)
{
    if (visit->epoch != model->epoch)
        visit->touched = visit->merged = 0;
    visit->epoch = model->epoch;
    visit->next_unmerged = model->visits.unmerged ? model->visits.unmerged : 1;
    model->visits.unmerged = page + 2;
}

struct exact_visit *exact_take_unmerged(struct exact_visits *visits, uint64_t *page)
{
    if (visits->unmerged < 2)
        return NULL;
    struct exact_visit *visit = visit_at(visits, *page = visits->unmerged - 2);
    visits->unmerged = visit->next_unmerged;
    visit->next_unmerged = 0;
    return visit;
}

uint64_t exact_to_planes(uint64_t mask)
{
    static const uint8_t offsets[MAX_WIDTH] = {0, 4, 2, 6, 1, 5, 3, 7};
    if (mask == UINT64_MAX)
        return mask;
    if ((mask & ~(EVERY_EIGHTH * 0x11)) == 0)
        return first_plane(mask) | (uint64_t)first_plane(mask >> 4) << 8;
    uint64_t planes = 0;
    for (unsigned plane = 0; plane < MAX_WIDTH; plane++)
        planes |= (uint64_t)first_plane(mask >> offsets[plane]) << 8 * plane;
    return planes;
}

uint64_t exact_elements_of(const struct exact_visit *visit, unsigned line)
{
    uint64_t planes = 0;
    for (unsigned plane = 0; plane < visit->width; plane++)
        planes |= (uint64_t)visit->elements[plane * EXACT_PAGE_LINES + line] << 8 * plane;
    return planes;
}

static size_t planes_size(unsigned width)
{
    return (size_t)width * EXACT_PAGE_LINES;
}

/* With the page locked. */
static void replace_planes(struct exact_visits *own, struct exact_visit *visit,
                           const uint8_t *planes, unsigned width)
{
    if (visit->width && visit->elements != all_elements) {
        struct spare_planes *spare = (struct spare_planes *)visit->elements;
        spare->next = own->spare[__builtin_ctz(visit->width)];
        own->spare[__builtin_ctz(visit->width)] = spare;
    }
    visit->elements = (uint8_t *)planes;
    visit->width = (uint8_t)width;
}

static bool widen(struct exact_model *model, struct exact_page *page, struct exact_visit *visit,
                  unsigned width)
{
    struct spare_planes **spare = &model->visits.spare[__builtin_ctz(width)];
    uint8_t *planes =
        *spare ? (uint8_t *)*spare : exact_allocate(&model->arena, planes_size(width));
    *spare = *spare ? (*spare)->next : NULL;
    if (!planes || !exact_take_lock(&page->lock))
        return false;
    memset(planes, 0, planes_size(width));
    if (visit->width)
        memcpy(planes, visit->elements, planes_size(visit->width));
    replace_planes(&model->visits, visit, planes, width);
    exact_unlock(&page->lock);
    return true;
}

/* A sweep fills one end last. */
static bool is_full(const struct exact_visit *visit)
{
    return (visit->elements[0] & visit->elements[EXACT_PAGE_LINES - 1]) == UINT8_MAX &&
           memcmp(visit->elements, all_elements, planes_size(visit->width)) == 0;
}

void exact_add_elements(struct exact_model *model, struct exact_visit *visit, uint64_t number,
                        uint64_t starts)
{
    unsigned line = number % EXACT_PAGE_LINES;
    uint64_t wanted = exact_to_planes(starts), had = exact_elements_of(visit, line);
    if ((wanted & ~had) == 0)
        return;
    struct exact_page *page = exact_page_at(number / EXACT_PAGE_LINES);
    unsigned width = wanted >> 32 ? 8 : wanted >> 16 ? 4 : wanted >> 8 ? 2 : 1;
    atomic_thread_fence(memory_order_acquire); /* against exact_clear_page */
    if (width > visit->width && !widen(model, page, visit, width))
        return;
    for (unsigned plane = 0; plane < width; plane++)
        visit->elements[plane * EXACT_PAGE_LINES + line] |= (uint8_t)(wanted >> 8 * plane);

    bool is_line_full = (wanted | had) == UINT64_MAX >> (64 - 8 * visit->width);
    if (is_line_full && is_full(visit) && !page->has_been_cut && exact_take_lock(&page->lock)) {
        replace_planes(&model->visits, visit, all_elements, visit->width);
        exact_unlock(&page->lock);
    }
}

/* The owner may be adding to its planes, so they stay where they are. */
void exact_clear_page(struct exact_visit *visit)
{
    if (visit->elements == all_elements) {
        visit->width = 0;
        atomic_thread_fence(memory_order_release);
        visit->elements = (uint8_t *)no_elements;
    } else if (visit->width) {
        memset(visit->elements, 0, planes_size(visit->width));
    }
}

void exact_clear_elements(struct exact_visit *visit, unsigned line, uint64_t planes)
{
    if (visit->elements == all_elements) {
        uint8_t *copy = ear_allocate(planes_size(visit->width));
        if (!copy)
            return;
        visit->elements = memcpy(copy, all_elements, planes_size(visit->width));
    }
    for (unsigned plane = 0; plane < visit->width; plane++)
        visit->elements[plane * EXACT_PAGE_LINES + line] &= (uint8_t) ~(planes >> 8 * plane);
}

void exact_forget_pages(void)
{
    ear_clear((void *)page_zones, sizeof page_zones);
    ear_clear((void *)has_zones, sizeof has_zones);
}
