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

static __attribute__((noinline)) void replace_lines(struct exact_model *model,
                                                    struct exact_miss *end)
{
    for (struct exact_miss *miss = model->misses; miss < end; miss++) {
        struct exact_line *line = &model->lines[miss->slot];
        HIDE(line);
        exact_count_use(line, exact_settle_uses(model, line, miss->old_uses, miss->old_users));

        uintptr_t address = miss->address;
        struct exact_account *account = miss->account;
        struct exact_visit *visit =
            exact_visit_for(model, (address >> LINE_BITS) / EXACT_PAGE_LINES, account);
        *line = (struct exact_line){address >> LINE_BITS, account, visit, 0};
        miss->count = &account->counts[is_streamed(miss->site, visit, address)];
        miss->count[EXACT_L1_MISSES]++;
        uint64_t hash = exact_line_hash(address >> LINE_BITS);
        if (UNLIKELY(exact_is_followed(&model->reuse, hash)))
            exact_follow_miss(model, hash, account);
    }
}

/* Lists the misses of this level too, and returns their number. */
INLINE size_t run_second_level(struct exact_model *model, struct exact_miss *end,
                               struct exact_miss **deeper, bool is_known_simple)
{
    const struct exact_sets sets = exact_machine.sets[EAR_L2];
    size_t count = 0;
    for (struct exact_miss *miss = model->misses; miss < end; miss++) {
        struct place place = place_of(&sets, miss->moved_address >> LINE_BITS, is_known_simple);
        miss->level = EAR_LEVEL_L2;
        deeper[count] = miss;
        count += !ordered_touch(model->l2, sets.ways, place);
    }
    return count;
}

INLINE void run_last_level(struct exact_miss **misses, size_t count, bool is_known_simple)
{
    const struct exact_sets sets = exact_machine.sets[EAR_L3];
    int32_t *tags = exact_machine.last_level;
    struct place places[EXACT_WAITING_MISSES];
    for (size_t index = 0; index < count; index++) {
        places[index] = place_of(&sets, misses[index]->address >> LINE_BITS, is_known_simple);
        __builtin_prefetch(tags + places[index].first, 1);
    }
    for (size_t index = 0; index < count; index++) {
        struct exact_miss *miss = misses[index];
        struct place place = places[index];
        place.stride = is_known_simple ? EXACT_GROUP : sets.stride;
        size_t is_miss = !ordered_touch(tags, sets.ways, place);
        miss->count[EXACT_LLC_HITS + is_miss * (EXACT_LLC_MISSES - EXACT_LLC_HITS)]++;
        miss->level = EAR_LEVEL_L3 + (unsigned)is_miss * (EAR_LEVEL_MEMORY - EAR_LEVEL_L3);
    }
}

static __attribute__((noinline)) size_t run_lower_levels(struct exact_model *model)
{
    struct exact_miss *end = model->next_miss, *deeper[EXACT_WAITING_MISSES];
    if (end == model->misses)
        return 0;
    model->next_miss = model->misses;
    replace_lines(model, end);
    size_t count = is_simple(&exact_machine.sets[EAR_L2])
                       ? run_second_level(model, end, deeper, true)
                       : run_second_level(model, end, deeper, false);
    if (is_simple(&exact_machine.sets[EAR_L3]))
        run_last_level(deeper, count, true);
    else
        run_last_level(deeper, count, false);
    for (const struct exact_miss *miss = model->misses;
         UNLIKELY(model->event == EAR_EVENT_STORES) && miss < end; miss++)
        if (miss->site->is_store)
            exact_offer_event(model, &(struct ear_logged){miss->address, miss->site->note},
                              miss->level, EAR_TLB_UNKNOWN);
    return (size_t)(end - model->misses);
}

#endif
