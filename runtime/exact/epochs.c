/* SPDX-License-Identifier: MIT */
#include "runtime/exact/epochs.h"

#include "runtime/exact/contention.h"
#include "runtime/exact/lru.h"
#include "runtime/exact/settle.h"

#define FEW_LINES 32

static struct {
    _Alignas(64) exact_lock lock;
    struct exact_page *_Atomic first; /* null only once they have been judged */
} contended;

void exact_settle_lines(struct exact_model *model, uint64_t first, uint64_t last)
{
    if (last - first < FEW_LINES) {
        for (uint64_t line = first; line <= last; line++) {
            size_t slot = stamped_find(model->l1_tags, place_in(EAR_L1, line));
            if (slot != EXACT_NO_SLOT)
                exact_settle(model, slot);
        }
        return;
    }
    for (size_t group = 0; model->settled != model->now && group < exact_slots_of(EAR_L1);
         group += EXACT_GROUP)
        for (unsigned ways = group_since(model->l1_stamps + group, model->settled); ways;
             ways &= ways - 1)
            exact_settle(model, group + (unsigned)__builtin_ctz(ways));
    model->settled = model->now;
}

/* Returns whether the page must be put on the list. */
static bool merge_visit(struct exact_page *page, struct exact_visit *visit,
                        struct exact_writes *writes)
{
    if (!exact_take_lock(&page->lock))
        return false;
    if (page->epoch != visit->epoch)
        page->touched = page->touched_by_several = page->written = 0;
    page->epoch = visit->epoch;
    page->touched_by_several |= page->touched & visit->touched & ~visit->merged;
    page->touched |= visit->touched;
    visit->merged = visit->touched;
    if (writes->unmerged) {
        page->written |= writes->unmerged;
        *writes = (struct exact_writes){0, writes->earlier | writes->unmerged};
    }
    bool is_news = (page->touched_by_several & page->written) && !page->is_listed;
    page->is_listed |= is_news;
    exact_unlock(&page->lock);
    return is_news;
}

void exact_merge_epoch(struct exact_model *model)
{
    exact_settle_lines(model, 0, UINT64_MAX);
    uint64_t number;
    for (struct exact_visit *visit; (visit = exact_take_unmerged(&model->visits, &number));) {
        struct exact_page *page = exact_page_at(number);
        if (!merge_visit(page, visit, exact_writes_of(visit, number)) ||
            !exact_take_lock(&contended.lock))
            continue;
        page->next_contended = contended.first;
        contended.first = page;
        exact_unlock(&contended.lock);
    }
}

void exact_judge_pages(void)
{
    if (!contended.first || !exact_take_lock(&contended.lock))
        return;
    for (struct exact_page *page = contended.first; page && exact_take_lock(&page->lock);
         page = page->next_contended) {
        uint64_t lines = page->touched_by_several & page->written;
        uint32_t epoch = page->epoch;
        page->is_listed = false;
        exact_unlock(&page->lock);
        for (; lines; lines &= lines - 1)
            exact_record_contention(
                page->number * EXACT_PAGE_LINES + (unsigned)__builtin_ctzll(lines), epoch);
    }
    contended.first = NULL;
    exact_unlock(&contended.lock);
}

void exact_forget_epochs(void)
{
    contended.first = NULL;
    exact_unlock(&contended.lock);
}
