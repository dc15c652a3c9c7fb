/* SPDX-License-Identifier: MIT */
/* Look-ups in the two kinds of LRU store. */
#ifndef EAR_EXACT_LRU_H
#define EAR_EXACT_LRU_H

#include "runtime/exact/group.h"

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Stops the compiler from deriving further variables from this one, each at a cost. */
#define HIDE(variable) __asm__("" : "+r"(variable))

/* Only the general loops serve any machine; run.h says what the others take for granted. */
#ifdef __AVX2__
#define IS_USUAL true
#else
#define IS_USUAL false
#endif
#define LINE_BITS (IS_USUAL ? 6u : exact_machine.line_bits)

struct place {
    size_t first; /* the slot of the set's first way */
    int32_t tag;
    uint32_t stride;
};

/* An empty way holds 0, which stands for addresses that no program is given. Lines 2^32 sets apart
   have one tag, but that is terabytes. */
INLINE struct place place_at(uint64_t set, uint32_t stride, uint64_t turn)
{
    return (struct place){set * stride, (int32_t)((uint32_t)turn ^ 0x9e3779b9u), stride};
}

/* One group of ways, in 1, 2, 4... sets. */
INLINE bool is_simple(const struct exact_sets *sets)
{
    return sets->stride == EXACT_GROUP && !(sets->count & sets->mask);
}

INLINE struct place place_of(const struct exact_sets *sets, uint64_t key, bool is_known_simple)
{
    if (!is_known_simple && UNLIKELY(sets->count & sets->mask))
        return place_at(key % sets->count, sets->stride, key / sets->count);
    return place_at(key & sets->mask, is_known_simple ? EXACT_GROUP : sets->stride,
                    key >> sets->bits);
}

INLINE struct place place_in(enum ear_store store, uint64_t key)
{
    return place_of(&exact_machine.sets[store], key, IS_USUAL && store == EAR_L1);
}

/* The slot in the set that holds the value, or EXACT_NO_SLOT. */
INLINE size_t find_in_set(const int32_t *slots, struct place place, lanes value)
{
    size_t way = 0;
    do {
        unsigned found = group_find(slots + place.first + way, value);
        if (found)
            return place.first + way + (unsigned)__builtin_ctz(found);
        way += EXACT_GROUP;
    } while (way < place.stride);
    return EXACT_NO_SLOT;
}

/* Makes the tag its set's newest. Returns whether it was there. */
INLINE bool ordered_touch(int32_t *tags, uint32_t ways, struct place place)
{
    lanes tag = spread(place.tag), entering = tag;
    int32_t *group = tags + place.first;
    unsigned found = group_find(group, tag);
    for (uint32_t left = place.stride; UNLIKELY(left > EXACT_GROUP) && !found;
         left -= EXACT_GROUP) {
        entering = group_push(group, entering, EXACT_GROUP - 1);
        group += EXACT_GROUP;
        found = group_find(group, tag);
    }
    unsigned stops =
        place.stride > EXACT_GROUP && found ? found : found | 1u << (ways - 1) % EXACT_GROUP;
    group_push(group, entering, (unsigned)__builtin_ctz(stops));
    return found != 0;
}

INLINE size_t stamped_find(const int32_t *tags, struct place place)
{
    return find_in_set(tags, place, spread(place.tag));
}

/* Gives the set's oldest slot to the tag, and returns it. The caller stamps it. */
INLINE size_t stamped_replace(int32_t *tags, const int32_t *stamps, struct place place)
{
    lanes least = group_min(stamps + place.first);
    for (size_t way = EXACT_GROUP; way < place.stride; way += EXACT_GROUP)
        least = lanes_min(least, group_min(stamps + place.first + way));
    least = lanes_least(least);
    size_t slot = place.first;
    unsigned found = group_find(stamps + slot, least);
    /* No branch could tell which group it is in. */
    for (size_t way = EXACT_GROUP; way < place.stride; way += EXACT_GROUP) {
        unsigned next = group_find(stamps + place.first + way, least), is_later = !found;
        slot += is_later * EXACT_GROUP;
        found |= next & -is_later;
    }
    slot += (unsigned)__builtin_ctz(found);
    tags[slot] = place.tag;
    return slot;
}

#endif
