/* SPDX-License-Identifier: MIT */
/* An L1 hit changes only its line. Settling passes that on to the page and to the table of details,
   when the line leaves L1 or before anyone looks there. */
#ifndef EAR_EXACT_SETTLE_H
#define EAR_EXACT_SETTLE_H

#include "runtime/exact/model.h"

static inline size_t exact_detail_index(uint64_t line)
{
    return (line ^ line / EXACT_DETAILS * 0x9e37u) % EXACT_DETAILS;
}

/* Of lines that meet in one entry, the one with more accesses stays. */
static inline void exact_add_detail(struct exact_model *model, const struct exact_line *line,
                                    const struct exact_use uses[2],
                                    const struct exact_account *const users[2])
{
    struct exact_detail *detail = &model->details[exact_detail_index(line->number)];
    uint64_t accesses = (uint64_t)uses[0].count + uses[1].count;
    bool is_current = detail->epoch == model->epoch;
    if (is_current && detail->line == line->number) {
        for (unsigned kind = 0; kind < 2; kind++) {
            if (!detail->counts[kind])
                detail->first_users[kind] = users[kind];
            detail->bytes[kind] |= uses[kind].bytes;
            detail->counts[kind] += uses[kind].count;
        }
    } else if (!is_current || accesses >= detail->counts[0] + detail->counts[1]) {
        *detail = (struct exact_detail){line->number,
                                        model->epoch,
                                        {uses[0].bytes, uses[1].bytes},
                                        {uses[0].count, uses[1].count},
                                        {users[0], users[1]}};
    }
}

static inline void exact_add_to_visit(struct exact_model *model, const struct exact_line *line,
                                      const struct exact_use uses[2])
{
    struct exact_visit *visit = line->visit;
    unsigned index = line->number % EXACT_PAGE_LINES;
    if (__builtin_expect(!visit->next_unmerged, 0))
        exact_list_visit(model, visit, line->number / EXACT_PAGE_LINES);
    visit->touched |= (uint64_t)1 << index;
    if (uses[1].bytes)
        exact_writes_of(visit, line->number / EXACT_PAGE_LINES)->unmerged |= (uint64_t)1 << index;

    uint64_t known = exact_from_plane[visit->elements[index]];
    if (visit->width > 1)
        known |= exact_from_plane[visit->elements[EXACT_PAGE_LINES + index]] << 4;
    if (__builtin_expect((uses[0].starts & ~known) != 0, 0))
        exact_add_elements(model, visit, line->number, uses[0].starts);
}

/* Returns the parts of the line that have been used since it was fetched. */
static inline __attribute__((always_inline)) uint64_t
exact_settle_uses(struct exact_model *model, const struct exact_line *line,
                  const struct exact_use uses[2], const struct exact_account *const users[2])
{
    uint64_t bytes = uses[0].bytes | uses[1].bytes;
    if (model->region && bytes) {
        exact_add_to_visit(model, line, uses);
        if (model->has_company)
            exact_add_detail(model, line, uses, users);
    }
    return line->used | bytes;
}

/* For a line that stays, when no miss is waiting. */
static inline void exact_settle(struct exact_model *model, size_t slot)
{
    struct exact_line *line = &model->lines[slot];
    line->used = exact_settle_uses(model, line, model->uses[slot], model->first_users[slot]);
    model->uses[slot][0] = model->uses[slot][1] = (struct exact_use){0};
}

/* For a line that leaves L1. */
static inline void exact_count_use(const struct exact_line *line, uint64_t used)
{
    if (line->fetcher)
        line->fetcher->counts[EXACT_USED_PARTS] += (uint64_t)__builtin_popcountll(used);
}

#endif
