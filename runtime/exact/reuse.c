/* SPDX-License-Identifier: MIT */
#include "runtime/exact/reuse.h"

#include <string.h>

#include "runtime/exact/model.h"

#define SLOTS (2 * EXACT_FOLLOWED_LINES)
/* To save time, half the lines are let go after this many uses, down to this thinning, and
   further while that leaves enough. */
#define USES_BEFORE_THINNING 16384u
#define THINNING_FOR_SPEED 6u
#define ENOUGH_LINES 512u

/* `lines` counts the line itself; 0 stands for a first use. */
static void count_reuse(struct exact_model *model, struct exact_account *account, bool is_hit,
                        uint64_t lines, uint64_t weight)
{
    if (!account->region || (!account->reuse && !(account->reuse = exact_allocate(
                                                      &model->arena, sizeof *account->reuse))))
        return;
    uint64_t *counts = is_hit ? account->reuse->hits : account->reuse->misses;
    unsigned bits =
        lines ? 64 - (unsigned)__builtin_clzll((lines << exact_machine.line_bits) - 1) : 0;
    counts[bits < EXACT_REUSE_SIZES ? bits : EXACT_REUSE_SIZES - 1] += weight;
}

EAR_WIDEST_VECTORS static uint32_t count_newer(const int32_t *stamps, uint32_t count, int32_t stamp)
{
    uint32_t newer = 0;
    for (uint32_t slot = 0; slot < count; slot++)
        newer += stamps[slot] > stamp;
    return newer;
}

void exact_follow_hit(struct exact_model *model, size_t slot, uint64_t weight,
                      struct exact_account *account)
{
    /* Most hits are too recent to show on the curve. */
    uint64_t accesses = (uint64_t)(model->now - model->l1_stamps[slot]) / EXACT_STAMPS_PER_ACCESS;
    uint64_t most_lines = (accesses + 1) * (exact_machine.line_bits < 6 ? 3 : 2);
    if (most_lines << exact_machine.line_bits <= EAR_SMALLEST_CURVE_SIZE)
        return;
    const struct exact_sets *sets = &exact_machine.sets[EAR_L1];
    uint32_t slots = exact_slots_of(EAR_L1);
    uint32_t newer = count_newer(model->l1_stamps, slots, model->l1_stamps[slot]);
    uint64_t unused_slots = slots - sets->count * sets->ways;
    count_reuse(model, account, true, newer - unused_slots + 1, weight);
}

static struct exact_followed *entry_for(struct exact_reuse *reuse, uint64_t hash)
{
    size_t slot = (hash >> 16 ^ hash >> 51) % SLOTS;
    while (reuse->lines[slot].hash && reuse->lines[slot].hash != hash)
        slot = (slot + 1) % SLOTS;
    return &reuse->lines[slot];
}

static void flip_time(struct exact_reuse *reuse, uint32_t time, int change)
{
    reuse->last_uses[time / 64] ^= (uint64_t)1 << time % 64;
    uint16_t *count = &reuse->block_counts[time / EXACT_TIMES_PER_BLOCK];
    *count = (uint16_t)(*count + change);
}

EAR_WIDEST_VECTORS static uint32_t lines_used_before(const struct exact_reuse *reuse, uint32_t time)
{
    uint32_t block = time / EXACT_TIMES_PER_BLOCK, count = 0;
    for (uint32_t earlier = 0; earlier < block; earlier++)
        count += reuse->block_counts[earlier];
    for (uint32_t word = block * EXACT_TIMES_PER_BLOCK / 64; word < time / 64; word++)
        count += (uint32_t)__builtin_popcountll(reuse->last_uses[word]);
    return count + (uint32_t)__builtin_popcountll(reuse->last_uses[time / 64] &
                                                  (((uint64_t)1 << time % 64) - 1));
}

static void enter(struct exact_reuse *reuse, struct exact_followed *entry, uint64_t hash)
{
    *entry = (struct exact_followed){hash, reuse->now};
    flip_time(reuse, reuse->now++, 1);
}

/* Starts the clock again, and lets go of the lines that are no longer followed. */
static void rebuild(struct exact_reuse *reuse)
{
    uint32_t count = reuse->count;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (reuse->lines[slot].hash)
            reuse->oldest_first[lines_used_before(reuse, reuse->lines[slot].time)] =
                reuse->lines[slot].hash;
    memset(reuse->lines, 0, sizeof reuse->lines);
    memset(reuse->last_uses, 0, sizeof reuse->last_uses);
    memset(reuse->block_counts, 0, sizeof reuse->block_counts);
    reuse->now = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint64_t hash = reuse->oldest_first[index];
        if (exact_is_followed(reuse, hash))
            enter(reuse, entry_for(reuse, hash), hash);
    }
    reuse->count = reuse->now;
}

void exact_follow_miss(struct exact_model *model, uint64_t hash, struct exact_account *account)
{
    struct exact_reuse *reuse = &model->reuse;
    struct exact_followed *entry = entry_for(reuse, hash |= 1);
    uint64_t lines = 0;
    if (entry->hash) {
        uint64_t others = reuse->count - lines_used_before(reuse, entry->time) - 1;
        lines = (others << reuse->thinning) + 1;
        flip_time(reuse, entry->time, -1);
    } else {
        reuse->count++;
    }
    enter(reuse, entry, hash);
    count_reuse(model, account, false, lines, (uint64_t)1 << reuse->thinning);

    bool is_slow = ++reuse->uses >= USES_BEFORE_THINNING &&
                   (reuse->thinning < THINNING_FOR_SPEED || reuse->count >= 2 * ENOUGH_LINES);
    if (!is_slow && reuse->count < EXACT_FOLLOWED_LINES && reuse->now < EXACT_REUSE_TIMES)
        return;
    if (is_slow || reuse->count == EXACT_FOLLOWED_LINES) {
        reuse->thinning++;
        reuse->uses = 0;
    }
    rebuild(reuse);
}
