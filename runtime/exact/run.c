/* SPDX-License-Identifier: MIT */
/* L1 and the TLBs take each access in turn. The lower levels then take the misses in passes of
   their own, which lets their sets be prefetched. */
#include "runtime/exact/run.h"

#include "runtime/exact/sweeps.h"

#ifdef __AVX2__
#define LOOPS exact_avx2_loops
#else
#define LOOPS exact_general_loops
#endif

/* Accesses between two looks for a sweep. It doubles each time that there is none. */
#define SHORTEST_DELAY 4u
#define LONGEST_DELAY 2048u
#define FEWEST_TO_SEARCH 64

/* Any access at all. */
static __attribute__((noinline)) void run_one(struct exact_model *model, uintptr_t address,
                                              uint64_t sized_note, int32_t stamp)
{
    uint64_t size = sized_note >> EXACT_SIZE_SHIFT, note = sized_note ^ size << EXACT_SIZE_SHIFT;
    struct exact_site *site = exact_site_of(&model->sites, note);
    if (!exact_site_holds(site, note, address) && !exact_resolve_site(model, note, address))
        return;
    site->account->counts[EXACT_ACCESSES]++;
    touch_lines(model, site, address, size ? size : site->reach + 1, stamp);
}

static __attribute__((noinline)) void touch_closed_line(struct exact_model *model,
                                                        struct exact_site *site, uintptr_t address,
                                                        int32_t stamp)
{
    unsigned offset = address % 64;
    if (UNLIKELY(offset + site->reach >= 64)) {
        touch_lines(model, site, address, site->reach + 1, stamp);
        return;
    }
    size_t slot = open_line(model, site, address);
    struct exact_use *use = exact_use_of(site, slot);
    model->l1_stamps[slot] = model->tlb_stamps[use->tlb_slot] = stamp;
    add_accesses(use, site->bytes << offset, site->starts << offset, 1);
}

/* A walk through a linked structure comes here at every node. */
static __attribute__((noinline)) bool follow_object(struct exact_model *model,
                                                    struct exact_site *site, uintptr_t address)
{
    return (site->is_in_batch && exact_enter_small_block(&model->sites, site, address)) ||
           exact_resolve_site(model, site->note, address);
}

/* The stamp serves as the index too. */
static __attribute__((noinline)) void run_each(struct exact_model *model,
                                               const struct ear_logged *first, size_t length)
{
    const size_t scale = sizeof *first / EXACT_STAMPS_PER_ACCESS;
    size_t stamp = (size_t)model->now, end = stamp + length * EXACT_STAMPS_PER_ACCESS;
    uintptr_t origin = (uintptr_t)first - stamp * scale;
    unsigned page_bits = exact_machine.page_bits;
    bool has_short_way = IS_USUAL || (LINE_BITS == 6 && exact_machine.sets[EAR_L1].count % 2 == 0);
    model->now = (int32_t)end;
    for (; stamp < end; stamp += EXACT_STAMPS_PER_ACCESS) {
        HIDE(stamp);
        struct ear_logged access = *(const struct ear_logged *)(origin + stamp * scale);
        struct exact_site *site = exact_site_of(&model->sites, access.note);
        HIDE(site);
        if (UNLIKELY(site->note != access.note || !has_short_way)) {
            run_one(model, access.address, access.note, (int32_t)stamp);
            continue;
        }
        if (UNLIKELY(access.address - site->low >= site->span) &&
            !follow_object(model, site, access.address))
            continue;
        site->account->counts[EXACT_ACCESSES]++;
        size_t slot = model->line_hints[line_hint(access.address)];
        struct exact_use *use = exact_use_of(site, slot);
        if (UNLIKELY(
                !is_open(model, use, access.address, access.address + site->reach, page_bits))) {
            touch_closed_line(model, site, access.address, (int32_t)stamp);
            continue;
        }
        model->l1_stamps[slot] = model->tlb_stamps[use->tlb_slot] = (int32_t)stamp;
        add_accesses(use, site->bytes << access.address % 64, site->starts << access.address % 64,
                     1);
    }
}

/* The accesses that go on as the first two turns began. Notes are equal, so they go on too. */
INLINE size_t regular_length(const struct ear_logged *first, size_t period, size_t length)
{
    typedef uint64_t words __attribute__((vector_size(sizeof(lanes)), aligned(16), may_alias));
    enum { AT_ONCE = 16 };
    const struct ear_logged *second = first + period, *third = second + period;
    size_t done = 0, left = length - 2 * period;
    for (; done + AT_ONCE <= left; done += AT_ONCE) {
        words bends = {0};
#pragma GCC unroll 16
        for (size_t index = 0; index < AT_ONCE * sizeof *first / sizeof bends; index++) {
            words middle = ((const words *)(second + done))[index];
            bends |= (middle - ((const words *)(first + done))[index]) + middle -
                     ((const words *)(third + done))[index];
        }
        if (lanes_equal((lanes)bends, spread(0)) != (1u << LANES) - 1)
            break;
    }
    while (done < left && third[done].note == first[done].note &&
           first[done].address + third[done].address == 2 * second[done].address)
        done++;
    return done + 2 * period;
}

/* For a sweep that the compiler could not see, such as one through calls. Returns the number of
   accesses that it took, which is 0 if none starts here. */
static size_t find_and_run_sweep(struct exact_model *model, const struct ear_logged *first,
                                 size_t length)
{
    size_t most = length / EAR_FEWEST_SWEEP_TURNS, count = 1;
    most = most < EAR_MOST_SWEEP_SITES ? most : EAR_MOST_SWEEP_SITES;
    while (count <= most && first[count].note != first->note)
        count++;
    if (count > most || !exact_has_two_turns(first, count))
        return 0;
    size_t turns = regular_length(first, count, length) / count;
    return run_sweep(model, first, count, turns) ? turns * count : 0;
}

static void run_accesses(struct exact_model *model, const struct ear_logged *next, size_t left)
{
    model->last_tlb_miss = EAR_TLB_HIT;
    for (size_t taken; left > 0; next += taken, left -= taken) {
        bool may_sweep = IS_USUAL && left >= FEWEST_TO_SEARCH;
        taken = may_sweep && model->sweep_delay < left ? model->sweep_delay : left;
        if (taken > 0) {
            run_each(model, next, taken);
            model->sweep_delay -= may_sweep ? (uint32_t)taken : 0;
        } else if ((taken = find_and_run_sweep(model, next, left)) > 0) {
            model->sweep_backoff = 0;
        } else {
            model->sweep_delay = SHORTEST_DELAY << model->sweep_backoff;
            model->sweep_backoff += model->sweep_delay < LONGEST_DELAY;
        }
    }
}

const struct exact_loops LOOPS = {run_accesses, run_sweep, run_lower_levels};
