/* SPDX-License-Identifier: MIT */
/* In a sweep some sites take turns, each at a constant stride. It needs one touch of each line,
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
    if (stride <= site->reach && (stride & (site->element_size - 1u)))
        return false;
    unsigned grid_bits = (unsigned)__builtin_ctzll(stride | 64);
    uint64_t bytes = site->bytes, starts = site->starts;
    for (uint64_t shift = stride; shift - 1 < 63; shift *= 2) {
        bytes |= bytes << shift;
        starts |= starts << shift;
    }
    bool straddles = ((address & ((1u << grid_bits) - 1)) + site->reach) >> grid_bits;
    /* Its lines would not come in the order of their turns. */
    if (straddles && step < 0)
        return false;
    sweep->streams[index] = (struct exact_stream){.site = site,
                                                  .address = address,
                                                  .step = step,
                                                  .stride = stride,
                                                  .bytes = bytes,
                                                  .starts = starts,
                                                  .straddles = straddles,
                                                  .is_twin = is_twin && step == 0 && !straddles};
    /* No line that it moves through may last it longer than a round. */
    size_t round = (size_t)(stride && stride <= site->reach ? 128 : 64) >> grid_bits;
    sweep->round = sweep->round > round ? sweep->round : round;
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

/* How many further accesses of the stream begin within these bytes. */
INLINE uint64_t steps_within(const struct exact_sweep *sweep, const struct exact_stream *stream,
                             uint64_t room)
{
    uint64_t most = sweep->turns - stream->turn - 1;
    uint64_t steps = stream->stride > room ? 0
                     : stream->stride      ? (uint32_t)room / (uint32_t)stream->stride
                                           : most;
    return steps < most ? steps : most;
}

INLINE void move_stream(struct exact_stream *stream, uint64_t turns)
{
    stream->turn += turns;
    stream->address += turns * (uint64_t)stream->step;
}

/* These two move the stream on to its next line. Their stamps count from that of its turn. */
INLINE struct exact_touch plan_whole_accesses(const struct exact_sweep *sweep,
                                              struct exact_stream *stream)
{
    uint64_t offset = stream->address % 64;
    uint64_t more = steps_within(sweep, stream, stream->step < 0 ? offset : 63 - offset);
    uint64_t low = stream->step < 0 ? offset - more * stream->stride : offset;
    uint64_t within = UINT64_MAX >> (63 - more * stream->stride - stream->site->reach);
    struct exact_touch touch = {stream->site,
                                stream->address,
                                (stream->bytes & within) << low,
                                (stream->starts & within) << low,
                                (uint32_t)more + 1,
                                (int32_t)(more * sweep->count * EXACT_STAMPS_PER_ACCESS)};
    move_stream(stream, more + 1);
    return touch;
}

/* The first accesses may begin in the line before, and the last ones end in the next. */
INLINE struct exact_touch plan_straddling_accesses(const struct exact_sweep *sweep,
                                                   struct exact_stream *stream)
{
    const struct exact_site *site = stream->site;
    uint64_t passed = stream->passed, offset = (stream->address + passed) % 64;
    uint64_t room = 63 - offset + passed, more = steps_within(sweep, stream, room);
    struct exact_touch touch = {.site = stream->site,
                                .address = stream->address + passed,
                                .count = (uint32_t)more + 1,
                                .stamp = (int32_t)(more * sweep->count * EXACT_STAMPS_PER_ACCESS) +
                                         (more * stream->stride < passed)};
    uint64_t index = 0;
    for (; passed > index * stream->stride && index <= (stream->stride ? more : 0); index++) {
        touch.bytes |= site->bytes >> (passed - index * stream->stride);
        touch.starts |= site->starts >> (passed - index * stream->stride);
    }
    if (index <= more && index * stream->stride >= passed) {
        uint64_t low = offset + index * stream->stride - passed;
        uint64_t last = (more - index) * stream->stride + site->reach;
        uint64_t within = last < 63 ? UINT64_MAX >> (63 - last) : UINT64_MAX;
        touch.bytes |= (stream->bytes & within) << low;
        touch.starts |= (stream->starts & within) << low;
    }

    uint64_t ended = room < site->reach ? 0 : steps_within(sweep, stream, room - site->reach) + 1;
    stream->passed = ended <= more ? room + 1 - ended * stream->stride : 0;
    move_stream(stream, ended);
    return touch;
}

/* Makes the touches that start before a turn. Keeps the first EXACT_KEPT_TOUCHES, and returns how
   many there were. */
static __attribute__((noinline)) size_t touch_until(struct exact_model *model,
                                                    struct exact_sweep *sweep, size_t end_turn)
{
    size_t count = 0;
    for (size_t turn = 0, next; turn < end_turn; turn = next) {
        next = SIZE_MAX;
        for (size_t index = 0; index < sweep->count; index++) {
            struct exact_stream *stream = &sweep->streams[index];
            while (stream->turn == turn) {
                struct exact_kept_touch *kept = &sweep->kept[count++ % EXACT_KEPT_TOUCHES];
                kept->advance = sweep->round * (uint64_t)stream->step;
                kept->touch = stream->straddles ? plan_straddling_accesses(sweep, stream)
                                                : plan_whole_accesses(sweep, stream);
                kept->touch.stamp +=
                    model->now + (int32_t)(turn * sweep->count + index) * EXACT_STAMPS_PER_ACCESS;
                touch_line(model, &kept->touch, exact_machine.page_bits);
            }
            next = stream->turn < next ? stream->turn : next;
        }
    }
    return count;
}

static __attribute__((noinline)) void repeat_touches(struct exact_model *model,
                                                     struct exact_kept_touch *end, size_t rounds,
                                                     int32_t stamps)
{
    unsigned page_bits = exact_machine.page_bits;
    for (; rounds > 0; rounds--)
        for (struct exact_kept_touch *kept = model->sweep.kept; kept < end; kept++) {
            HIDE(kept);
            kept->touch.address += kept->advance;
            kept->touch.stamp += stamps;
            touch_line(model, &kept->touch, page_bits);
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

    /* After the first turn, each round's touches are those of the round before, moved on. Only the
       last ones are cut short. */
    size_t rounds = (turns - 1) / sweep->round, stamps_per_turn = count * EXACT_STAMPS_PER_ACCESS;
    touch_until(model, sweep, 1);
    size_t kept = rounds > 2 ? touch_until(model, sweep, 1 + sweep->round) : SIZE_MAX;
    if (kept <= EXACT_KEPT_TOUCHES) {
        repeat_touches(model, sweep->kept + kept, rounds - 2,
                       (int32_t)(sweep->round * stamps_per_turn));
        for (size_t index = 0; index < count; index++)
            move_stream(&sweep->streams[index], (rounds - 2) * sweep->round);
    }
    touch_until(model, sweep, turns);
    for (size_t index = 0; index < count; index++)
        sweep->streams[index].site->account->counts[EXACT_ACCESSES] += turns;
    model->now += (int32_t)(turns * stamps_per_turn);
    return true;
}

#endif
