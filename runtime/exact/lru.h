/* SPDX-License-Identifier: MIT */
/* Look-ups in the two kinds of LRU store. */
#ifndef EAR_EXACT_LRU_H
#define EAR_EXACT_LRU_H

#include "runtime/exact/group.h"

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

struct place {
    uint32_t first; /* the slot of the set's first way */
    int32_t tag;
};

/* An empty way holds 0, which stands for addresses that no program is given. Lines 2^32 sets apart
   have one tag, but that is terabytes. */
INLINE struct place place_of(const struct exact_sets *sets, uint64_t key)
{
    uint64_t turn = LIKELY(sets->is_power_of_two) ? key >> sets->bits : key / sets->count;
    return (struct place){(uint32_t)(key - turn * sets->count) * sets->stride,
                          (int32_t)((uint32_t)turn ^ 0x9e3779b9u)};
}

/* The slot in the set that holds the value, or EXACT_NO_SLOT. */
INLINE uint32_t find_in_set(const struct exact_sets *sets, const int32_t *slots, uint32_t first,
                            lanes value)
{
    uint32_t group = first;
    do {
        unsigned found = group_find(slots + group, value);
        if (found)
            return group + (uint32_t)__builtin_ctz(found);
        group += EXACT_GROUP;
    } while (UNLIKELY(group < first + sets->stride));
    return EXACT_NO_SLOT;
}

/* Makes the tag its set's newest. Returns whether it was there. */
INLINE bool ordered_touch(const struct exact_sets *sets, int32_t *tags, struct place place)
{
    lanes entering = spread(place.tag);
    int32_t *group = tags + place.first, last = (int32_t)sets->ways - 1;
    unsigned found = group_find(group, entering);
    for (; UNLIKELY(last >= EXACT_GROUP) && !found; last -= EXACT_GROUP) {
        entering = group_push(group, entering, last);
        group += EXACT_GROUP;
        found = group_find(group, spread(place.tag));
    }
    last = last < EXACT_GROUP ? last : EXACT_GROUP;
    group_push(group, entering, __builtin_ctz(found | 1u << last));
    return found != 0;
}

INLINE uint32_t stamped_find(const struct exact_sets *sets, const struct exact_stamped *store,
                             struct place place)
{
    return find_in_set(sets, store->tags, place.first, spread(place.tag));
}

/* Gives the set's oldest slot to the tag, and returns it. The caller stamps it. */
INLINE uint32_t stamped_replace(const struct exact_sets *sets, struct exact_stamped *store,
                                struct place place)
{
    lanes least = group_min(store->stamps + place.first, spread(INT32_MAX));
    for (uint32_t way = EXACT_GROUP; UNLIKELY(way < sets->stride); way += EXACT_GROUP)
        least = group_min(store->stamps + place.first + way, least);
    uint32_t slot = find_in_set(sets, store->stamps, place.first, lanes_least(least));
    store->tags[slot] = place.tag;
    return slot;
}

#endif
