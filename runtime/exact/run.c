/* SPDX-License-Identifier: MIT */
/* L1 and the TLBs take each access in turn. The lower levels then take the misses in passes of
   their own, by when their sets have been prefetched. */
#include "runtime/exact/run.h"

#include "runtime/exact/events.h"
#include "runtime/exact/lru.h"
#include "runtime/exact/reuse.h"
#include "runtime/exact/settle.h"

#ifdef __AVX2__
#define RUN exact_run_avx2
#else
#define RUN exact_run_sse2
#endif

/* Prefetchers follow no longer stride. */
#define LONGEST_STRIDE 2048

static const struct exact_sets *const sets = exact_machine.sets;

INLINE size_t line_hint(uint64_t line)
{
    return (line ^ line / EXACT_LINE_HINTS) % EXACT_LINE_HINTS;
}

/* One line's part of an access. */
struct touch {
    const struct exact_site *site;
    uintptr_t address;
};

static __attribute__((noinline)) uint32_t find_page(struct exact_model *model, struct touch touch,
                                                    uint64_t page)
{
    struct place place = place_of(&sets[EAR_TLB], page);
    uint32_t slot = stamped_find(&sets[EAR_TLB], &model->tlb, place);
    if (slot == EXACT_NO_SLOT) {
        slot = stamped_replace(&sets[EAR_TLB], &model->tlb, place);
        bool is_walk =
            !ordered_touch(&sets[EAR_STLB], model->stlb, place_of(&sets[EAR_STLB], page));
        touch.site->account->counts[EXACT_TLB_MISSES]++;
        touch.site->account->counts[EXACT_PAGE_WALKS] += is_walk;
        model->last_tlb_miss = is_walk ? EAR_TLB_WALK : EAR_TLB_SECOND_LEVEL;
        if (UNLIKELY(model->event == EAR_EVENT_DTLB))
            exact_offer_event(model, &(struct ear_logged){touch.address, touch.site->note},
                              EAR_LEVEL_UNKNOWN, model->last_tlb_miss);
    }
    model->tlb_pages[slot] = page;
    return slot;
}

INLINE uint32_t touch_page(struct exact_model *model, struct touch touch)
{
    uint64_t page = touch.address >> exact_machine.page_bits;
    uint16_t *hint = &model->page_hints[(page ^ page / EXACT_PAGE_HINTS) % EXACT_PAGE_HINTS];
    uint32_t slot = *hint;
    if (model->tlb_pages[slot] != page)
        *hint = (uint16_t)(slot = find_page(model, touch, page));
    model->tlb.stamps[slot] = model->now;
    return slot;
}

INLINE uint64_t magnitude(int64_t value)
{
    return (uint64_t)(value < 0 ? -value : value);
}

/* A miss is streamed if it repeats its site's last stride, give or take a line, or is the third
   line in a row of its page. */
INLINE bool is_streamed(struct exact_site_facts *facts, struct exact_visit *visit,
                        uintptr_t address, uint64_t line)
{
    int64_t stride = (int64_t)(address - facts->last_miss);
    bool repeats = (magnitude(stride) <= LONGEST_STRIDE) &
                   (magnitude(stride - facts->last_stride) <= 1u << exact_machine.line_bits);
    facts->last_miss = address;
    facts->last_stride = stride;

    unsigned index = line % EXACT_PAGE_LINES, last = visit->last_miss;
    unsigned step = index - last % EXACT_PAGE_LINES + 2;
    step = (step | 2) == 3 ? step : 0;
    visit->last_miss = (uint8_t)(index + step * EXACT_PAGE_LINES);
    return repeats | ((step != 0) & (step == last / EXACT_PAGE_LINES));
}

/* Returns the line's slot, or EXACT_NO_SLOT if there is no memory. */
INLINE uint32_t fetch(struct exact_model *model, struct touch touch, uint64_t number,
                      struct place place)
{
    struct exact_account *account = touch.site->account;
    struct exact_visit *visit = exact_find_visit(&model->visits, number / EXACT_PAGE_LINES);
    if (UNLIKELY(!visit) && !(visit = exact_begin_visit(model, number / EXACT_PAGE_LINES, account)))
        return EXACT_NO_SLOT;
    __builtin_prefetch(model->l2 + place_of(&sets[EAR_L2], number).first);

    uint32_t slot = stamped_replace(&sets[EAR_L1], &model->l1, place);
    struct exact_line *line = &model->lines[slot];
    exact_settle(model, slot);
    exact_count_use(line);
    model->line_numbers[slot] = number;
    line->fetcher = account;
    line->visit = visit;
    line->used = 0;

    struct exact_site_facts *facts = &model->sites.facts[touch.site - model->sites.hot];
    bool streamed = is_streamed(facts, visit, touch.address, number);
    account->counts[EXACT_L1_MISSES]++;
    account->counts[EXACT_L1_STREAMED] += streamed;
    *model->next_miss++ =
        (struct exact_miss){{touch.address, touch.site->note}, account, streamed, EAR_LEVEL_L2};
    return slot;
}

/* The use has had no accesses, or they were of another grain. */
INLINE bool begin_use(struct exact_model *model, const struct exact_site *site, uint32_t slot,
                      uint64_t key)
{
    struct exact_line *line = &model->lines[slot];
    struct exact_use *use = &line->uses[site->kind];
    if (use->key) {
        line->other_bytes[site->kind] |= use->bytes;
        line->other_elements |= site->kind ? 0 : exact_element_starts(use);
        use->bytes = 0;
    } else {
        /* The page may have been freed and given out again while the line stayed. */
        if (UNLIKELY(!line->visit->is_known) &&
            !exact_begin_visit(model, line->visit->page->number, site->account))
            return false;
        line->first_users[site->kind] = site->account;
        model->unsettled[slot / 64] |= (uint64_t)1 << slot % 64;
    }
    use->key = key;
    return true;
}

INLINE void touch_line(struct exact_model *model, struct touch touch, uint64_t bytes)
{
    uint32_t tlb_slot = touch_page(model, touch);
    uint64_t number = touch.address >> exact_machine.line_bits;
    uint16_t *hint = &model->line_hints[line_hint(number)];
    struct place place = place_of(&sets[EAR_L1], number);
    uint32_t slot = *hint;
    if (model->line_numbers[slot] != number || UNLIKELY(number == 0)) {
        slot = stamped_find(&sets[EAR_L1], &model->l1, place);
        if (slot == EXACT_NO_SLOT && (slot = fetch(model, touch, number, place)) == EXACT_NO_SLOT)
            return;
        *hint = (uint16_t)slot;
    }
    model->l1.stamps[slot] = model->now++;

    struct exact_use *use = &model->lines[slot].uses[touch.site->kind];
    uint64_t key = number << exact_machine.line_bits | touch.site->grain;
    if (use->key != key && !begin_use(model, touch.site, slot, key))
        return;
    use->bytes |= bytes;
    use->count++;
    use->tlb_slot = tlb_slot;
}

static __attribute__((noinline)) void touch_one_line(struct exact_model *model,
                                                     const struct exact_site *site,
                                                     const struct ear_logged *access)
{
    site->account->counts[EXACT_ACCESSES]++;
    touch_line(model, (struct touch){site, access->address}, site->mask << access->address % 64);
}

/* Any access at all, with a site that is yet to be checked. */
static __attribute__((noinline)) void touch_lines(struct exact_model *model,
                                                  const struct ear_logged *access)
{
    uint64_t size = access->note >> EXACT_SIZE_SHIFT,
             note = access->note ^ size << EXACT_SIZE_SHIFT;
    const struct exact_site *site = &model->sites.hot[exact_site_index(note)];
    if ((site->note != note || access->address - site->low >= site->span) &&
        !exact_resolve_site(model, note, access->address))
        return;
    site->account->counts[EXACT_ACCESSES]++;

    unsigned bits = exact_machine.line_bits;
    uint64_t offsets = ((uint64_t)1 << bits) - 1, left = size ? size : site->size;
    for (struct touch touch = {site, access->address}; left > 0;) {
        uint64_t offset = touch.address & offsets, room = offsets + 1 - offset;
        uint64_t part = left < room ? left : room;
        uint64_t first = offset * 64 >> bits, last = ((offset + part) * 64 - 1) >> bits;
        touch_line(model, touch, (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first));
        touch.address += part;
        left -= part;
    }
}

/* Takes accesses for as long as they hit L1 and the TLB, as their hints and uses expect. Returns
   the first that does not. */
INLINE const struct ear_logged *run_hits(struct exact_model *model, const struct ear_logged *access,
                                         const struct ear_logged *end, bool *is_resolved)
{
    struct exact_line *lines = model->lines;
    int32_t *stamps = model->l1.stamps, *tlb_stamps = model->tlb.stamps, now = model->now;
    const uint64_t *tlb_pages = model->tlb_pages;
    unsigned page_bits = exact_machine.page_bits;
    *is_resolved = false;
    for (; access < end; access++) {
        uint64_t address = access->address, offset = address % 64;
        const struct exact_site *site = &model->sites.hot[exact_site_index(access->note)];
        if (UNLIKELY(site->note != access->note || offset >= site->offset_limit))
            break;
        if (UNLIKELY(address - site->low >= site->span))
            break;
        size_t slot = model->line_hints[line_hint(address / 64)];
        struct exact_use *use = &lines[slot].uses[site->kind];
        uint64_t tlb_slot = use->tlb_slot;
        if (UNLIKELY(use->key != address - offset + site->grain ||
                     tlb_pages[tlb_slot] != address >> page_bits)) {
            *is_resolved = true;
            break;
        }
        use->bytes |= site->mask << offset;
        use->count++;
        site->account->counts[EXACT_ACCESSES]++;
        stamps[slot] = tlb_stamps[tlb_slot] = now++;
    }
    model->now = now;
    return access;
}

static void run_lower_levels(struct exact_model *model)
{
    struct exact_miss *end = model->next_miss;
    int32_t *last_level = exact_machine.last_level;
    const struct exact_sets l2 = sets[EAR_L2], l3 = sets[EAR_L3];
    unsigned line_bits = exact_machine.line_bits;
    size_t deeper = 0;
    for (struct exact_miss *miss = model->misses; miss < end; miss++) {
        bool hits = ordered_touch(&l2, model->l2, place_of(&l2, miss->part.address >> line_bits));
        model->l2_misses[deeper] = miss;
        deeper += !hits;
        uint64_t hash = exact_line_hash(miss->part.address >> line_bits);
        if (UNLIKELY(exact_is_followed(model->reuse, hash)))
            exact_follow_miss(model, hash, miss->account);
    }
    for (size_t index = 0; index < deeper; index++)
        __builtin_prefetch(
            last_level + place_of(&l3, model->l2_misses[index]->part.address >> line_bits).first,
            1);
    for (size_t index = 0; index < deeper; index++) {
        struct exact_miss *miss = model->l2_misses[index];
        bool hits = ordered_touch(&l3, last_level, place_of(&l3, miss->part.address >> line_bits));
        uint64_t *counts = miss->account->counts;
        counts[EXACT_L2_MISSES]++;
        counts[EXACT_L2_STREAMED] += miss->is_streamed;
        counts[EXACT_LLC_MISSES] += !hits;
        counts[EXACT_LLC_STREAMED] += miss->is_streamed & !hits;
        miss->level = hits ? EAR_LEVEL_L3 : EAR_LEVEL_MEMORY;
    }
}

void RUN(struct exact_model *model, const struct ear_logged *first, const struct ear_logged *end)
{
    model->next_miss = model->misses;
    model->last_tlb_miss = EAR_TLB_HIT;
    bool is_resolved;
    for (const struct ear_logged *access = first;
         (access = run_hits(model, access, end, &is_resolved)) < end; access++) {
        if (is_resolved)
            touch_one_line(model, &model->sites.hot[exact_site_index(access->note)], access);
        else
            touch_lines(model, access);
    }
    run_lower_levels(model);
}
