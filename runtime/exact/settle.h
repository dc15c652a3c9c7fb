/* SPDX-License-Identifier: MIT */
/* An L1 hit changes only its line. Settling passes that on to the page and to the table of details,
   when the line leaves L1 or before anyone looks there. */
#ifndef EAR_EXACT_SETTLE_H
#define EAR_EXACT_SETTLE_H

#include "runtime/exact/model.h"

#define EXACT_DETAILS 8192u

/* What a thread did to a line in an epoch, by kind. Of lines that meet in one entry, the one with
   more accesses stays. */
struct exact_detail {
    uint64_t line, epoch;
    uint64_t bytes[2], counts[2];
    const struct exact_account *first_users[2];
};

static inline struct exact_detail *exact_detail_of(const struct exact_model *model, uint64_t line)
{
    return &model->details[(line ^ line / EXACT_DETAILS * 0x9e37u) % EXACT_DETAILS];
}

/* The bits of a use's bytes where an element starts. */
static inline uint64_t exact_element_starts(const struct exact_use *use)
{
    static const uint64_t multiples[] = {UINT64_MAX, 0x5555555555555555u, 0x1111111111111111u,
                                         EXACT_EVERY_EIGHTH, 0x0001000100010001u};
    return use->bytes & multiples[use->key % 8];
}

static inline void exact_add_detail(struct exact_model *model, const struct exact_line *line,
                                    uint64_t number, const uint64_t bytes[2])
{
    struct exact_detail *detail = exact_detail_of(model, number);
    bool is_current = detail->epoch == model->epoch;
    if (is_current && detail->line == number) {
        for (unsigned kind = 0; kind < 2; kind++) {
            if (!detail->counts[kind])
                detail->first_users[kind] = line->first_users[kind];
            detail->bytes[kind] |= bytes[kind];
            detail->counts[kind] += line->uses[kind].count;
        }
    } else if (!is_current ||
               line->uses[0].count + line->uses[1].count >= detail->counts[0] + detail->counts[1]) {
        *detail = (struct exact_detail){number,
                                        model->epoch,
                                        {bytes[0], bytes[1]},
                                        {line->uses[0].count, line->uses[1].count},
                                        {line->first_users[0], line->first_users[1]}};
    }
}

static inline void exact_add_to_visit(struct exact_model *model, const struct exact_line *line,
                                      unsigned index, bool is_written)
{
    struct exact_visit *visit = line->visit;
    if (!visit->is_unmerged) {
        if (visit->epoch != model->epoch)
            visit->touched = visit->written = visit->merged = 0;
        visit->epoch = model->epoch;
        visit->is_unmerged = true;
        visit->next_unmerged = model->visits.unmerged;
        model->visits.unmerged = visit;
    }
    visit->touched |= (uint64_t)1 << index;
    visit->written |= (uint64_t)is_written << index;

    uint64_t starts = line->other_elements | exact_element_starts(&line->uses[0]);
    uint64_t unknown = starts;
    for (unsigned plane = 0; plane < 2 && plane < visit->width; plane++)
        if (!(exact_first_plane(starts >> 4 * plane) &
              ~visit->elements[plane * EXACT_PAGE_LINES + index]))
            unknown &= ~(EXACT_EVERY_EIGHTH << 4 * plane);
    if (unknown)
        exact_add_elements(model, visit, index, starts);
}

static inline __attribute__((always_inline)) void exact_settle(struct exact_model *model,
                                                               uint32_t slot)
{
    struct exact_line *line = &model->lines[slot];
    uint64_t number = model->line_numbers[slot];
    const uint64_t bytes[2] = {line->uses[0].bytes | line->other_bytes[0],
                               line->uses[1].bytes | line->other_bytes[1]};
    line->used |= bytes[0] | bytes[1];
    if (model->region && (bytes[0] | bytes[1])) {
        exact_add_to_visit(model, line, number % EXACT_PAGE_LINES, bytes[1] != 0);
        exact_add_detail(model, line, number, bytes);
    }
    line->uses[0] = line->uses[1] = (struct exact_use){0};
    line->other_bytes[0] = line->other_bytes[1] = line->other_elements = 0;
}

/* For a settled line that leaves L1. */
static inline void exact_count_use(struct exact_line *line)
{
    if (line->fetcher)
        line->fetcher->counts[EXACT_USED_PARTS] += (uint64_t)__builtin_popcountll(line->used);
}

#endif
