/* SPDX-License-Identifier: MIT */
#include "runtime/exact/release.h"

#include "runtime/definitions.h"
#include "runtime/exact/epochs.h"
#include "runtime/exact/settle.h"
#include "runtime/exact/sharing.h"

/* A program can map and unmap without end. */
#define MAX_RELEASED_RUNS 16384

static _Atomic uint32_t released_runs;

/* Pages in a row that one account touched first. */
struct run {
    const struct exact_account *account;
    uint64_t first, count;
};

static unsigned page_bits(void)
{
    return exact_machine.line_bits + (unsigned)__builtin_ctz(EXACT_PAGE_LINES);
}

static void end_run(struct run *run, bool is_final)
{
    const struct exact_account *account = run->account;
    if (account && (is_final || (released_runs < MAX_RELEASED_RUNS && ++released_runs)))
        EAR_DEFINE(EAR_TABLE_FIRST_TOUCH, EAR_NUMBER(ADDRESS, run->first << page_bits()),
                   EAR_NUMBER(SIZE, run->count << page_bits()), EAR_NUMBER(OBJECT, account->object),
                   EAR_NUMBER(THREAD, account->thread), EAR_NUMBER(SITE, account->site),
                   EAR_NUMBER(REGION, account->region ? account->region->id : 0));
    run->account = NULL;
}

static void add_to_run(struct run *run, const struct exact_page *page, bool is_final)
{
    if (run->account != page->first_toucher || run->first + run->count != page->number) {
        end_run(run, is_final);
        *run = (struct run){page->first_toucher, page->number, 0};
    }
    run->count++;
}

struct part {
    uintptr_t start, end;
    uint64_t lines, whole_lines; /* masks */
};

static struct part part_of_page(uint64_t page, uintptr_t start, uintptr_t end)
{
    uintptr_t low = page << page_bits(), high = (page + 1) << page_bits();
    struct part part = {start > low ? start : low, end < high ? end : high, 0, 0};
    unsigned bits = exact_machine.line_bits;
    uint64_t first = part.start >> bits, last = (part.end - 1) >> bits;
    uint64_t first_bit = (uint64_t)1 << first % EXACT_PAGE_LINES,
             last_bit = (uint64_t)1 << last % EXACT_PAGE_LINES;
    part.lines = 2 * last_bit - first_bit;
    part.whole_lines = part.lines & ~(first << bits == part.start ? 0 : first_bit) &
                       ~((last + 1) << bits == part.end ? 0 : last_bit);
    return part;
}

/* A detail stays if it has bytes of a neighbour. */
static void forget_details(struct exact_model *owner, uint64_t page, uint64_t lines,
                           const struct part *part)
{
    for (; lines; lines &= lines - 1) {
        uint64_t line = page * EXACT_PAGE_LINES + (unsigned)__builtin_ctzll(lines);
        struct exact_detail *detail = &owner->details[exact_detail_index(line)];
        if (detail->line == line && !((detail->bytes[0] | detail->bytes[1]) &
                                      ~exact_parts_between(line, part->start, part->end)))
            *detail = (struct exact_detail){0};
    }
}

static void forget(struct exact_model *owner, struct exact_page *page, const struct part *part)
{
    struct exact_visit *visit = exact_find_visit(&owner->visits, page->number);
    if (!visit)
        return;
    forget_details(owner, page->number, visit->touched & part->lines, part);
    visit->touched &= ~part->lines;
    visit->merged &= ~part->lines;
    struct exact_writes *writes = exact_writes_of(visit, page->number);
    if ((writes->unmerged | writes->earlier) & part->lines)
        *writes =
            (struct exact_writes){writes->unmerged & ~part->lines, writes->earlier & ~part->lines};
    if (part->whole_lines == UINT64_MAX) {
        visit->is_known = false;
        exact_clear_page(visit);
        return;
    }
    page->has_been_cut = true;
    for (uint64_t lines = visit->width ? part->lines : 0; lines; lines &= lines - 1) {
        unsigned index = (unsigned)__builtin_ctzll(lines);
        uint64_t parts =
            exact_parts_between(page->number * EXACT_PAGE_LINES + index, part->start, part->end);
        exact_clear_elements(visit, index, exact_to_planes(parts));
    }
}

static void forget_all(struct exact_page *page, const struct part *part)
{
    if (!page->has_several_visitors)
        forget(page->first_toucher->model, page, part);
    else
        for (struct exact_model *owner = exact_first_model(); owner; owner = owner->next)
            forget(owner, page, part);
    page->touched &= ~part->lines;
    page->touched_by_several &= ~part->lines;
    page->written &= ~part->lines;
}

static bool is_shared(uint64_t number, uint64_t end)
{
    for (const struct exact_page *page; (page = exact_next_page(&number, end)); number++)
        if (page->has_several_visitors)
            return true;
    return false;
}

void exact_release(struct exact_model *model, uintptr_t start, size_t size)
{
    uintptr_t end = start + size;
    uint64_t number = start >> page_bits(), end_number = ((end - 1) >> page_bits()) + 1;
    if (model)
        exact_settle_lines(model, start >> exact_machine.line_bits,
                           (end - 1) >> exact_machine.line_bits);
    if (is_shared(number, end_number)) {
        if (model)
            exact_merge_epoch(model);
        exact_judge_pages();
    }

    struct run run = {0};
    for (struct exact_page *page;
         (page = exact_next_page(&number, end_number)) && exact_take_lock(&page->lock); number++) {
        struct part part = part_of_page(number, start, end);
        exact_count_sharing(model ? model->thread : NULL, page, part.start, part.end);
        if (page->first_toucher)
            forget_all(page, &part);
        if (page->first_toucher && part.whole_lines == UINT64_MAX) {
            add_to_run(&run, page, false);
            page->has_several_visitors = false;
            page->first_toucher = NULL;
        }
        exact_unlock(&page->lock);
    }
    end_run(&run, false);
}

void exact_release_all(void)
{
    exact_judge_pages();
    struct run run = {0};
    uint64_t number = 0;
    for (struct exact_page *page;
         (page = exact_next_page(&number, EXACT_ZONES * EXACT_ZONE_PAGES)) &&
         exact_take_lock(&page->lock);
         number++) {
        exact_count_sharing(NULL, page, number << page_bits(), (number + 1) << page_bits());
        add_to_run(&run, page, true);
        exact_unlock(&page->lock);
    }
    end_run(&run, true);
}

void exact_forget_releases(void)
{
    released_runs = 0;
}
