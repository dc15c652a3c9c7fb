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

INLINE struct exact_touch touch_of(struct exact_site *site, uintptr_t address, int32_t stamp)
{
    return (struct exact_touch){
        site, address, site->bytes << address % 64, site->starts << address % 64, 1, stamp};
}

static void run_closed(struct exact_model *model, struct exact_site *site, uintptr_t address,
                       int32_t stamp);

static __attribute__((noinline)) void run_closed_page(struct exact_model *model,
                                                      struct exact_site *site, uintptr_t address,
                                                      int32_t stamp)
{
    find_page(model, site, address);
    run_closed(model, site, address, stamp);
}

static __attribute__((noinline)) void
run_straddling(struct exact_model *model, struct exact_site *site, uintptr_t address, int32_t stamp)
{
    struct exact_touch touch = touch_of(site, address, stamp);
    touch_line(model, &touch, exact_machine.page_bits);
    uint64_t passed = 64 - address % 64;
    touch = (struct exact_touch){
        site, address + passed, site->bytes >> passed, site->starts >> passed, 1, stamp + 1};
    touch_line(model, &touch, exact_machine.page_bits);
}

static __attribute__((noinline)) void run_closed(struct exact_model *model, struct exact_site *site,
                                                 uintptr_t address, int32_t stamp)
{
    size_t tlb_slot;
    if (UNLIKELY(address % 64 + site->reach >= 64)) {
        run_straddling(model, site, address, stamp);
    } else if ((tlb_slot = hinted_page(model, address)) == EXACT_NO_SLOT) {
        run_closed_page(model, site, address, stamp);
    } else {
        struct exact_touch touch = touch_of(site, address, stamp);
        open_line(model, &touch, tlb_slot, true);
    }
}

/* For a site that holds for the address, where lines are of 64 bytes in an even number of sets. */
INLINE void run_short_way(struct exact_model *model, struct exact_site *site, uintptr_t address,
                          int32_t stamp, unsigned page_bits)
{
    site->account->counts[EXACT_ACCESSES]++;
    size_t slot = *line_hint(model, address);
    struct exact_use *use = exact_use_of(site, slot);
    if (UNLIKELY(!is_open(model, use, address, address + site->reach, page_bits))) {
        run_closed(model, site, address, stamp);
        return;
    }
    struct exact_touch touch = touch_of(site, address, stamp);
    add_touch(model, slot, use, &touch, true);
}

INLINE bool has_short_way(void)
{
    return IS_USUAL || (LINE_BITS == 6 && exact_machine.sets[EAR_L1].count % 2 == 0);
}

/* Any access at all. */
static __attribute__((noinline)) void run_one(struct exact_model *model, uintptr_t address,
                                              uint64_t sized_note, int32_t stamp)
{
    uint64_t size = sized_note >> EXACT_SIZE_SHIFT, note = sized_note ^ size << EXACT_SIZE_SHIFT;
    struct exact_site *site = exact_site_of(&model->sites, note);
    if (!exact_site_holds(site, note, address) && !exact_resolve_site(model, note, address))
        return;
    if (!size && has_short_way()) {
        run_short_way(model, site, address, stamp, exact_machine.page_bits);
        return;
    }
    site->account->counts[EXACT_ACCESSES]++;
    touch_lines(model, site, address, size ? size : site->reach + 1, stamp);
}

/* A walk through a linked structure comes here at every node. Most nodes start in the granule of
   the access or in the one before. */
INLINE bool follow_link(struct exact_model *model, struct exact_site *site, uintptr_t address)
{
    struct exact_block *block = &model->sites.block;
    const struct exact_layout *layout = &exact_machine.layout;
    return exact_is_following_links(site) &&
           (address - block->start < block->size ||
            exact_note_block(block, layout, ear_small_block_in(address), address) ||
            exact_note_block(block, layout, ear_small_block_in(address - EAR_SMALL_GRANULE),
                             address)) &&
           exact_enter_block(block, site);
}

/* The stamp serves as the index too. */
static __attribute__((noinline)) void run_each(struct exact_model *model,
                                               const struct ear_logged *first, size_t length)
{
    const size_t scale = sizeof *first / EXACT_STAMPS_PER_ACCESS;
    size_t stamp = (size_t)model->now, end = stamp + length * EXACT_STAMPS_PER_ACCESS;
    uintptr_t origin = (uintptr_t)first - stamp * scale;
    unsigned page_bits = exact_machine.page_bits;
    bool is_short = has_short_way();
    model->now = (int32_t)end;
    for (; stamp < end; stamp += EXACT_STAMPS_PER_ACCESS) {
        HIDE(stamp);
        struct ear_logged access = *(const struct ear_logged *)(origin + stamp * scale);
        struct exact_site *site = exact_site_of(&model->sites, access.note);
        HIDE(site);
        if (LIKELY(site->note == access.note && is_short) &&
            (LIKELY(access.address - site->low < site->span) ||
             follow_link(model, site, access.address)))
            run_short_way(model, site, access.address, (int32_t)stamp, page_bits);
        else
            run_one(model, access.address, access.note, (int32_t)stamp);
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
