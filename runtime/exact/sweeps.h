/* SPDX-License-Identifier: MIT */
/* In a sweep some sites take turns, each at a constant stride. It needs one visit to each line,
   made at the time of the first access and stamped with that of the last.

   That gives the true result as long as one turn cannot fill a set. A full set then has a line that
   no site is still in, and the oldest of those is the oldest of all. */
#ifndef EAR_EXACT_SWEEPS_H
#define EAR_EXACT_SWEEPS_H

#include "runtime/exact/first_level.h"

/* False unless all its accesses lie in one object, and overlap by whole elements if at all. */
INLINE bool start_stream(struct exact_model *model, struct exact_sweep *sweep, size_t index,
                         const struct ear_logged *first)
{
    uint64_t note = first[index].note, address = first[index].address;
    int64_t step = (int64_t)(first[sweep->count + index].address - address);
    struct exact_site *site = exact_site_of(&model->sites, note);
    if (!exact_site_holds(site, note, address) &&
        (note >> EXACT_SIZE_SHIFT || !exact_resolve_site(model, note, address)))
        return false;
    bool is_twin = false;
    for (const struct exact_stream *other = sweep->streams; other < sweep->streams + index;
         other++) {
        if (other->site == site)
            return false;
        is_twin |= other->step == 0 && other->address / 64 == address / 64;
    }

    uint64_t stride = (uint64_t)(step < 0 ? -step : step);
    if (stride <= site->reach && (stride & (site->element_size - 1)))
        return false;
    unsigned grid_bits = (unsigned)__builtin_ctzll(stride | 64);
    uint64_t bytes = site->bytes, starts = site->starts;
    for (uint64_t shift = stride; shift - 1 < 63; shift *= 2) {
        bytes |= bytes << shift;
        starts |= starts << shift;
    }
    bool straddles = ((address & ((1u << grid_bits) - 1)) + site->reach) >> grid_bits;
    sweep->streams[index] =
        (struct exact_stream){site,   address,   0,
                              step,   stride,    bytes,
                              starts, straddles, is_twin && step == 0 && !straddles};
    sweep->round = sweep->round > 64u >> grid_bits ? sweep->round : 64u >> grid_bits;
    return exact_site_holds(site, note, address + (sweep->turns - 1) * (uint64_t)step);
}

INLINE uintptr_t place_for(enum ear_store store, const struct exact_stream *stream)
{
    return store == EAR_TLB ? tlb_address(stream->site, stream->address) : stream->address;
}

/* Streams of one step keep their distance, and so may never meet in a set. */
static __attribute__((noinline)) bool can_fill_set(const struct exact_sweep *sweep,
                                                   enum ear_store store, unsigned unit_bits)
{
    const struct exact_sets *sets = &exact_machine.sets[store];
    const struct exact_stream *end = sweep->streams + sweep->count;
    uint64_t unit = (uint64_t)1 << unit_bits, around = sets->count * unit;

    bool is_ring = !(sets->count & sets->mask);
    for (const struct exact_stream *own = sweep->streams;
         2 * sweep->count > sets->ways && own < end; own++) {
        uint64_t near = unit + 64 + own->stride;
        size_t rivals = 0;
        for (const struct exact_stream *other = sweep->streams; other < end; other++)
            if (!is_ring || other->step != own->step ||
                ((place_for(store, other) - place_for(store, own) + near) & (around - 1)) <=
                    2 * near)
                rivals += other->is_twin ? 0 : sets->count == 1 && other->straddles ? 2 : 1;
        if (rivals > sets->ways)
            return true;
    }
    return false;
}

/* Moves the stream on, past the accesses that the visit takes. */
INLINE struct exact_line_visit plan_visit(const struct exact_model *model,
                                          const struct exact_sweep *sweep,
                                          struct exact_stream *stream)
{
    struct exact_line_visit visit = {.site = stream->site,
                                     .address = stream->address,
                                     .advance = sweep->round * (uint64_t)stream->step};
    uint64_t offset = stream->address % 64, reach = stream->site->reach, more = 0;
    if (offset + reach < 64) {
        uint32_t room = (uint32_t)(stream->step < 0 ? offset : 63 - reach - offset);
        uint64_t most = sweep->turns - stream->turn - 1;
        more = stream->stride > room ? 0 : stream->stride ? room / (uint32_t)stream->stride : most;
        more = more < most ? more : most;
        uint64_t low = stream->step < 0 ? offset - more * stream->stride : offset;
        uint64_t within = UINT64_MAX >> (63 - more * stream->stride - reach);
        visit.bytes = (stream->bytes & within) << low;
        visit.starts = (stream->starts & within) << low;
        visit.count = (uint32_t)more + 1;
    }
    size_t last = (stream->turn + more) * sweep->count + (size_t)(stream - sweep->streams);
    visit.stamp = model->now + (int32_t)last * EXACT_STAMPS_PER_ACCESS;
    stream->turn += more + 1;
    stream->address += (more + 1) * (uint64_t)stream->step;
    return visit;
}

static __attribute__((noinline)) void visit_closed_line(struct exact_model *model,
                                                        const struct exact_line_visit *visit)
{
    if (UNLIKELY(visit->count == 0)) {
        touch_lines(model, visit->site, visit->address, visit->site->reach + 1, visit->stamp);
        return;
    }
    size_t slot = open_line(model, visit->site, visit->address);
    struct exact_use *use = exact_use_of(visit->site, slot);
    add_accesses(use, visit->bytes, visit->starts, visit->count);
    raise_stamps(model, slot, use, visit->stamp);
}

INLINE void make_visit(struct exact_model *model, const struct exact_line_visit *visit)
{
    uintptr_t address = visit->address;
    size_t slot = model->line_hints[line_hint(address)];
    struct exact_use *use = exact_use_of(visit->site, slot);
    if (!is_open(model, use, address, address, exact_machine.page_bits) ||
        UNLIKELY(!visit->count)) {
        visit_closed_line(model, visit);
        return;
    }
    add_accesses(use, visit->bytes, visit->starts, visit->count);
    raise_stamps(model, slot, use, visit->stamp);
}

/* Makes the visits that start before a turn. Keeps the first EXACT_KEPT_VISITS, and returns how
   many there were. */
static __attribute__((noinline)) size_t visit_until(struct exact_model *model,
                                                    struct exact_sweep *sweep, size_t end_turn,
                                                    struct exact_line_visit *kept)
{
    size_t count = 0;
    for (size_t turn = 0, next; turn < end_turn; turn = next) {
        next = SIZE_MAX;
        for (struct exact_stream *stream = sweep->streams; stream < sweep->streams + sweep->count;
             stream++) {
            if (stream->turn == turn) {
                struct exact_line_visit *visit = &kept[count++ % EXACT_KEPT_VISITS];
                *visit = plan_visit(model, sweep, stream);
                make_visit(model, visit);
            }
            next = stream->turn < next ? stream->turn : next;
        }
    }
    return count;
}

static __attribute__((noinline)) void repeat_visits(struct exact_model *model,
                                                    struct exact_line_visit *first,
                                                    struct exact_line_visit *end, size_t rounds,
                                                    int32_t stamps)
{
    for (; rounds > 0; rounds--)
        for (struct exact_line_visit *visit = first; visit < end; visit++) {
            HIDE(visit);
            visit->address += visit->advance;
            visit->stamp += stamps;
            make_visit(model, visit);
        }
}

/* `first` holds the first two turns of `count` sites. Returns false, having done nothing, if they
   must be taken one access at a time. */
static __attribute__((noinline)) bool
run_sweep(struct exact_model *model, const struct ear_logged *first, size_t count, size_t turns)
{
    struct exact_sweep *sweep = &model->sweep;
    sweep->count = count;
    sweep->turns = turns;
    sweep->round = 1;
    if (!IS_USUAL || turns < EAR_FEWEST_SWEEP_TURNS || turns < count)
        return false;
    for (size_t index = 0; index < count; index++)
        if (!start_stream(model, sweep, index, first))
            return false;
    if (can_fill_set(sweep, EAR_L1, LINE_BITS) ||
        can_fill_set(sweep, EAR_TLB, exact_machine.page_bits))
        return false;

    /* After the first turn, each round's visits are those of the round before, moved on. Only the
       last ones are cut short. */
    struct exact_line_visit *visits = model->kept_visits;
    size_t rounds = (turns - 1) / sweep->round, stamps_per_turn = count * EXACT_STAMPS_PER_ACCESS;
    visit_until(model, sweep, 1, visits);
    size_t kept = rounds > 2 ? visit_until(model, sweep, 1 + sweep->round, visits) : SIZE_MAX;
    if (kept <= EXACT_KEPT_VISITS) {
        size_t skipped = (rounds - 2) * sweep->round;
        repeat_visits(model, visits, visits + kept, rounds - 2,
                      (int32_t)(sweep->round * stamps_per_turn));
        for (struct exact_stream *stream = sweep->streams; stream < sweep->streams + count;
             stream++) {
            stream->turn += skipped;
            stream->address += skipped * (uint64_t)stream->step;
        }
    }
    visit_until(model, sweep, turns, visits);
    for (size_t index = 0; index < count; index++)
        sweep->streams[index].site->account->counts[EXACT_ACCESSES] += turns;
    model->now += (int32_t)(turns * stamps_per_turn);
    return true;
}

#endif
