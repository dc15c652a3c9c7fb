/* SPDX-License-Identifier: MIT */
/* Takes one line's accesses through the TLBs and L1. */
#ifndef EAR_EXACT_FIRST_LEVEL_H
#define EAR_EXACT_FIRST_LEVEL_H

#include "runtime/exact/lower_levels.h"

typedef uint64_t use_vector __attribute__((vector_size(sizeof(struct exact_use)), may_alias));

/* Neighbouring lines have hints that lead to different sets. */
INLINE size_t line_hint(uintptr_t address)
{
    const uint64_t above_page = -((uint64_t)EXACT_PAGE_LINES << LINE_BITS);
    return ((address ^ (address >> 8 & above_page)) >> LINE_BITS) % EXACT_LINE_HINTS;
}

INLINE uintptr_t tlb_address(const struct exact_site *site, uintptr_t address)
{
    return address + (exact_shift_at(&exact_machine.layout, address, site->shift) &
                      exact_machine.moved_pages);
}

static __attribute__((noinline)) size_t find_page(struct exact_model *model,
                                                  const struct exact_site *site, uintptr_t address)
{
    uint64_t page = tlb_address(site, address) >> exact_machine.page_bits;
    struct place place = place_in(EAR_TLB, page);
    size_t slot = stamped_find(model->tlb_tags, place);
    if (slot == EXACT_NO_SLOT) {
        slot = stamped_replace(model->tlb_tags, model->tlb_stamps, place);
        bool is_walk = !ordered_touch(model->stlb, exact_machine.sets[EAR_STLB].ways,
                                      place_in(EAR_STLB, page));
        site->account->counts[EXACT_TLB_MISSES]++;
        site->account->counts[EXACT_PAGE_WALKS] += is_walk;
        model->last_tlb_miss = is_walk ? EAR_TLB_WALK : EAR_TLB_SECOND_LEVEL;
        if (UNLIKELY(model->event == EAR_EVENT_DTLB))
            exact_offer_event(model, &(struct ear_logged){address, site->note}, EAR_LEVEL_UNKNOWN,
                              model->last_tlb_miss);
    }
    model->tlb_pages[slot] = address >> exact_machine.page_bits;
    return slot;
}

INLINE size_t touch_page(struct exact_model *model, const struct exact_site *site,
                         uintptr_t address)
{
    uint64_t page = address >> exact_machine.page_bits;
    uint16_t *hint = &model->page_hints[(page ^ page / EXACT_PAGE_HINTS) % EXACT_PAGE_HINTS];
    size_t slot = *hint;
    if (UNLIKELY(model->tlb_pages[slot] != page))
        *hint = (uint16_t)(slot = find_page(model, site, address));
    return slot;
}

/* Returns the line's slot. */
INLINE size_t fetch(struct exact_model *model, struct exact_site *site, uintptr_t address,
                    struct place place)
{
    struct exact_miss *miss = model->next_miss++;
    miss->part = (struct ear_logged){address, site->note};
    miss->account = site->account;
    miss->shift = site->shift;
    size_t slot = stamped_replace(model->l1_tags, model->l1_stamps, place);
    miss->slot = (uint32_t)slot;
    for (unsigned kind = 0; kind < 2; kind++) {
        *(use_vector *)&miss->old_uses[kind] = *(use_vector *)&model->uses[slot][kind];
        *(use_vector *)&model->uses[slot][kind] = (use_vector){0};
        miss->old_users[kind] = model->first_users[slot][kind];
    }
    return slot;
}

/* Looks the address up, and opens its line for the site's kind of access. Returns the line's slot.
   The caller adds the access, and stamps both slots. */
INLINE size_t open_line(struct exact_model *model, struct exact_site *site, uintptr_t address)
{
    if (UNLIKELY(model->next_miss == model->misses + EXACT_WAITING_MISSES))
        run_lower_levels(model);
    size_t tlb_slot = touch_page(model, site, address);
    struct place place = place_in(EAR_L1, address >> LINE_BITS);
    size_t slot = stamped_find(model->l1_tags, place);
    bool is_new = slot == EXACT_NO_SLOT;
    if (is_new)
        slot = fetch(model, site, address, place);
    else if ((is_new = !exact_use_of(site, slot)->key)) /* its page may have been freed since */
        exact_visit_for(model, (address >> LINE_BITS) / EXACT_PAGE_LINES, site->account);
    if (is_new)
        model->first_users[slot][site->account->is_store] = site->account;
    model->line_hints[line_hint(address)] = (uint16_t)slot;
    exact_use_of(site, slot)->key = address | ((1u << LINE_BITS) - 1);
    exact_use_of(site, slot)->tlb_slot = (uint32_t)tlb_slot;
    return slot;
}

/* Whether a hinted use is open for all of an access. Lines must be of 64 bytes. */
INLINE bool is_open(const struct exact_model *model, const struct exact_use *use, uintptr_t first,
                    uintptr_t last, unsigned page_bits)
{
    return use->key == (last | 63) && model->tlb_pages[use->tlb_slot] == first >> page_bits;
}

INLINE void add_accesses(struct exact_use *use, uint64_t bytes, uint64_t starts, uint32_t count)
{
    use->bytes |= bytes;
    use->count += count;
    use->starts |= starts;
}

/* In a sweep, a slot may already have the stamp of a later access. */
INLINE void raise_stamps(struct exact_model *model, size_t slot, const struct exact_use *use,
                         int32_t stamp)
{
    int32_t *line = &model->l1_stamps[slot], *page = &model->tlb_stamps[use->tlb_slot];
    *line = *line > stamp ? *line : stamp;
    *page = *page > stamp ? *page : stamp;
}

/* For an access of any size, at any address. The caller counts it. */
static __attribute__((noinline)) void touch_lines(struct exact_model *model,
                                                  struct exact_site *site, uintptr_t address,
                                                  uint64_t size, int32_t stamp)
{
    uint64_t offsets = ((uint64_t)1 << LINE_BITS) - 1;
    uint64_t starts = site->all_starts << ((address & (site->element_size - 1)) * 64 >> LINE_BITS);
    for (uint64_t left = size; left > 0; stamp++) {
        uint64_t offset = address & offsets, room = offsets + 1 - offset;
        uint64_t part = left < room ? left : room;
        uint64_t first = offset * 64 >> LINE_BITS, last = ((offset + part) * 64 - 1) >> LINE_BITS;
        uint64_t bytes = (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
        size_t slot = open_line(model, site, address);
        add_accesses(exact_use_of(site, slot), bytes, bytes & starts, 1);
        raise_stamps(model, slot, exact_use_of(site, slot), stamp);
        address += part;
        left -= part;
    }
}

#endif
