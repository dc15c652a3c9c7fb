/* SPDX-License-Identifier: MIT */
/* Takes one line's accesses through the TLBs and L1. */
#ifndef EAR_EXACT_FIRST_LEVEL_H
#define EAR_EXACT_FIRST_LEVEL_H

#include <string.h>

#include "runtime/exact/lower_levels.h"

typedef uint64_t use_vector __attribute__((vector_size(sizeof(struct exact_use)), may_alias));

/* Neighbouring lines have hints that lead to different sets. */
INLINE uint16_t *line_hint(struct exact_model *model, uintptr_t address)
{
    uint64_t far = address >> 20;
    HIDE(far);
    return &model->line_hints[((address >> LINE_BITS) + far * 8) % EXACT_LINE_HINTS];
}

INLINE uint16_t *page_hint(struct exact_model *model, uint64_t page)
{
    return &model->page_hints[(page ^ page / EXACT_PAGE_HINTS) % EXACT_PAGE_HINTS];
}

INLINE uintptr_t tlb_address(const struct exact_site *site, uintptr_t address)
{
    return address + (site->shift & exact_machine.moved_pages);
}

/* Takes the address through the TLBs, so that its page's hint is right. The caller stamps it. */
static __attribute__((noinline)) void find_page(struct exact_model *model,
                                                const struct exact_site *site, uintptr_t address)
{
    uint64_t page = address >> exact_machine.page_bits,
             moved_page = tlb_address(site, address) >> exact_machine.page_bits;
    struct place place = place_in(EAR_TLB, moved_page);
    size_t slot = stamped_find(model->tlb_tags, place);
    bool is_miss = slot == EXACT_NO_SLOT;
    slot = is_miss ? stamped_replace(model->tlb_tags, model->tlb_stamps, place) : slot;
    model->tlb_pages[slot] = page;
    *page_hint(model, page) = (uint16_t)slot;
    if (!is_miss)
        return;
    bool is_walk = !ordered_touch(model->stlb, exact_machine.sets[EAR_STLB].ways,
                                  place_in(EAR_STLB, moved_page));
    site->account->counts[EXACT_TLB_MISSES]++;
    site->account->counts[EXACT_PAGE_WALKS] += is_walk;
    model->last_tlb_miss = is_walk ? EAR_TLB_WALK : EAR_TLB_SECOND_LEVEL;
    if (UNLIKELY(model->event == EAR_EVENT_DTLB))
        exact_offer_event(model, &(struct ear_logged){address, site->note}, EAR_LEVEL_UNKNOWN,
                          model->last_tlb_miss);
}

/* The page's slot in the first TLB, or EXACT_NO_SLOT if it must be looked for. */
INLINE size_t hinted_page(struct exact_model *model, uintptr_t address)
{
    uint64_t page = address >> exact_machine.page_bits;
    size_t slot = *page_hint(model, page);
    return LIKELY(model->tlb_pages[slot] == page) ? slot : EXACT_NO_SLOT;
}

/* Whether a hinted use is open for all of an access. Lines must be of 64 bytes. */
INLINE bool is_open(const struct exact_model *model, const struct exact_use *use, uintptr_t first,
                    uintptr_t last, unsigned page_bits)
{
    return use->key == (last | 63) && model->tlb_pages[use->tlb_slot] == first >> page_bits;
}

/* In a sweep, a slot may already have the stamp of a later access. */
INLINE void set_stamp(int32_t *place, int32_t stamp, bool is_latest)
{
    *place = is_latest || stamp > *place ? stamp : *place;
}

INLINE void add_touch(struct exact_model *model, size_t slot, struct exact_use *use,
                      const struct exact_touch *touch, bool is_latest)
{
    set_stamp(&model->tlb_stamps[use->tlb_slot], touch->stamp, is_latest);
    set_stamp(&model->l1_stamps[slot], touch->stamp, is_latest);
    use->bytes |= touch->bytes;
    use->count += touch->count;
    use->starts |= touch->starts;
}

/* Gives the line a slot, whose old uses go to the miss. */
INLINE size_t fetch(struct exact_model *model, struct exact_miss *miss, struct exact_site *site,
                    uintptr_t address, struct place place)
{
    miss->site = site;
    miss->account = site->account;
    miss->address = address;
    miss->moved_address = address + site->shift;
    size_t slot = stamped_replace(model->l1_tags, model->l1_stamps, place);
    miss->slot = (uint32_t)slot;
    use_vector *uses = (use_vector *)model->uses[slot];
    HIDE(uses);
    for (unsigned kind = 0; kind < 2; kind++) {
        *(use_vector *)&miss->old_uses[kind] = uses[kind];
        uses[kind] = (use_vector){0};
    }
    memcpy(miss->old_users, model->first_users[slot], sizeof miss->old_users);
    return slot;
}

INLINE void start_use(struct exact_model *model, size_t slot, const struct exact_touch *touch,
                      size_t tlb_slot)
{
    const struct exact_site *site = touch->site;
    *exact_use_of(site, slot) =
        (struct exact_use){touch->address | ((1u << LINE_BITS) - 1), touch->bytes, touch->starts,
                           touch->count, (uint32_t)tlb_slot};
    model->first_users[slot][site->is_store] = site->account;
}

/* Looks the line up, and opens it for the site's kind of access. It calls nothing until its end,
   and so needs no frame. */
INLINE void open_line(struct exact_model *model, const struct exact_touch *touch, size_t tlb_slot,
                      bool is_latest)
{
    struct exact_site *site = touch->site;
    uintptr_t address = touch->address;
    set_stamp(&model->tlb_stamps[tlb_slot], touch->stamp, is_latest);
    struct place place = place_in(EAR_L1, address >> LINE_BITS);
    size_t slot = stamped_find(model->l1_tags, place);
    if (LIKELY(slot == EXACT_NO_SLOT)) {
        struct exact_miss *miss = model->next_miss++;
        slot = fetch(model, miss, site, address, place);
        *line_hint(model, address) = (uint16_t)slot;
        model->l1_stamps[slot] = touch->stamp;
        start_use(model, slot, touch, tlb_slot);
        if (UNLIKELY(miss == &model->misses[EXACT_WAITING_MISSES - 1]))
            run_lower_levels(model);
        return;
    }
    *line_hint(model, address) = (uint16_t)slot;
    struct exact_use *use = exact_use_of(site, slot);
    if (use->key) {
        use->tlb_slot = (uint32_t)tlb_slot;
        add_touch(model, slot, use, touch, is_latest);
        return;
    }
    set_stamp(&model->l1_stamps[slot], touch->stamp, is_latest);
    start_use(model, slot, touch, tlb_slot);
    /* Its page may have been freed since it was fetched. */
    exact_visit_for(model, (address >> LINE_BITS) / EXACT_PAGE_LINES, site->account);
}

static void touch_closed_line(struct exact_model *model, const struct exact_touch *touch);

static __attribute__((noinline)) void touch_closed_page(struct exact_model *model,
                                                        const struct exact_touch *touch)
{
    find_page(model, touch->site, touch->address);
    touch_closed_line(model, touch);
}

static __attribute__((noinline)) void touch_closed_line(struct exact_model *model,
                                                        const struct exact_touch *touch)
{
    size_t tlb_slot = hinted_page(model, touch->address);
    if (tlb_slot == EXACT_NO_SLOT)
        touch_closed_page(model, touch);
    else
        open_line(model, touch, tlb_slot, false);
}

INLINE void touch_line(struct exact_model *model, const struct exact_touch *touch,
                       unsigned page_bits)
{
    size_t slot = *line_hint(model, touch->address);
    struct exact_use *use = exact_use_of(touch->site, slot);
    if (LINE_BITS == 6 && is_open(model, use, touch->address, touch->address, page_bits))
        add_touch(model, slot, use, touch, false);
    else
        touch_closed_line(model, touch);
}

/* For an access of any size, at any address. The caller counts it. */
static __attribute__((noinline)) void touch_lines(struct exact_model *model,
                                                  struct exact_site *site, uintptr_t address,
                                                  uint64_t size, int32_t stamp)
{
    uint64_t offsets = ((uint64_t)1 << LINE_BITS) - 1;
    uint64_t starts = exact_machine.element_starts[site->element_size]
                      << ((address & (site->element_size - 1u)) * 64 >> LINE_BITS);
    for (uint64_t left = size; left > 0; stamp++) {
        uint64_t offset = address & offsets, room = offsets + 1 - offset;
        uint64_t part = left < room ? left : room;
        uint64_t first = offset * 64 >> LINE_BITS, last = ((offset + part) * 64 - 1) >> LINE_BITS;
        uint64_t bytes = (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
        touch_line(model, &(struct exact_touch){site, address, bytes, bytes & starts, 1, stamp},
                   exact_machine.page_bits);
        address += part;
        left -= part;
    }
}

#endif
