/* SPDX-License-Identifier: MIT */
/* All that follows from an L1 miss. Misses wait in a list, so that the next access need not wait
   for any of this, and are then taken in passes whose steps do not depend on each other. */
#ifndef EAR_EXACT_LOWER_LEVELS_H
#define EAR_EXACT_LOWER_LEVELS_H

#include "runtime/exact/events.h"
#include "runtime/exact/lru.h"
#include "runtime/exact/settle.h"

/* Prefetchers follow no longer stride. */
#define LONGEST_STRIDE 2048

INLINE bool is_within(uint64_t difference, uint64_t limit)
{
    return difference + limit <= 2 * limit;
}

/* A miss is streamed if it repeats its site's last stride, give or take a line, or is the third
   line in a row to miss in its page. */
INLINE bool is_streamed(struct exact_site *site, struct exact_visit *visit, uintptr_t address)
{
    uint64_t stride = address - site->last_miss, change = stride - site->last_stride;
    site->last_miss = address;
    site->last_stride = stride;
    unsigned index = (address >> LINE_BITS) % EXACT_PAGE_LINES, before = visit->last_misses;
    visit->last_misses = (uint16_t)(before << 8 | (index + 2));
    return (is_within(change, 1u << LINE_BITS) && is_within(stride, LONGEST_STRIDE)) ||
           before == index * 0x101 + 0x001 || before == index * 0x101 + 0x403;
}

INLINE void replace_lines(struct exact_model *model, struct exact_miss *end)
{
    for (struct exact_miss *miss = model->misses; miss < end; miss++) {
        struct exact_line *line = &model->lines[miss->slot];
        exact_count_use(line, exact_settle_uses(model, line, miss->old_uses, miss->old_users));

        uint64_t number = miss->part.address >> LINE_BITS;
        struct exact_account *account = miss->account;
        struct exact_visit *visit = exact_visit_for(model, number / EXACT_PAGE_LINES, account);
        *line = (struct exact_line){number, account, visit, 0};
        miss->is_streamed =
            is_streamed(exact_site_of(&model->sites, miss->part.note), visit, miss->part.address);
        account->counts[EXACT_L1_MISSES]++;
        account->counts[EXACT_L1_STREAMED] += miss->is_streamed;
    }
}

/* Lists the misses of this level too, and returns their end. */
INLINE struct exact_miss **run_second_level(struct exact_model *model, struct exact_miss *end,
                                            struct exact_miss **deeper)
{
    const struct exact_sets sets = exact_machine.sets[EAR_L2];
    for (struct exact_miss *miss = model->misses; miss < end; miss++) {
        uintptr_t address = miss->part.address;
        uint64_t line =
            (address + exact_shift_at(&exact_machine.layout, address, miss->shift)) >> LINE_BITS;
        uint64_t hash = exact_line_hash(address >> LINE_BITS);
        miss->level = EAR_LEVEL_L2;
        *deeper = miss;
        deeper += !ordered_touch(model->l2, sets.ways, place_of(&sets, line));
        if (UNLIKELY(exact_is_followed(&model->reuse, hash)))
            exact_follow_miss(model, hash, miss->account);
    }
    return deeper;
}

INLINE void run_last_level(struct exact_miss **misses, size_t count)
{
    const struct exact_sets sets = exact_machine.sets[EAR_L3];
    int32_t *tags = exact_machine.last_level;
    struct place places[EXACT_WAITING_MISSES];
    for (size_t index = 0; index < count; index++) {
        places[index] = place_of(&sets, misses[index]->part.address >> LINE_BITS);
        __builtin_prefetch(tags + places[index].first, 1);
    }
    for (size_t index = 0; index < count; index++) {
        struct exact_miss *miss = misses[index];
        uint32_t is_miss = !ordered_touch(tags, sets.ways, places[index]);
        uint64_t *counts = miss->account->counts;
        counts[EXACT_L2_MISSES]++;
        counts[EXACT_L2_STREAMED] += miss->is_streamed;
        counts[EXACT_LLC_MISSES] += is_miss;
        counts[EXACT_LLC_STREAMED] += miss->is_streamed & is_miss;
        miss->level = is_miss ? EAR_LEVEL_MEMORY : EAR_LEVEL_L3;
    }
}

static __attribute__((noinline)) size_t run_lower_levels(struct exact_model *model)
{
    struct exact_miss *end = model->next_miss, *deeper[EXACT_WAITING_MISSES];
    model->next_miss = model->misses;
    replace_lines(model, end);
    run_last_level(deeper, (size_t)(run_second_level(model, end, deeper) - deeper));
    for (const struct exact_miss *miss = model->misses;
         UNLIKELY(model->event == EAR_EVENT_STORES) && miss < end; miss++)
        if (miss->account->is_store)
            exact_offer_event(model, &miss->part, miss->level, EAR_TLB_UNKNOWN);
    return (size_t)(end - model->misses);
}

#endif
