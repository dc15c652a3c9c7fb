/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers 64-bit keys 0, 1, 2, ... in the order first seen. A zeroed numbering is empty. */
#ifndef EARVIEW_SUPPORT_NUMBERING_H
#define EARVIEW_SUPPORT_NUMBERING_H

#include "viewer/support/containers.h"

struct numbering_slot {
    uint64_t key;
    uint64_t successor; /* the number + 1; 0 in a free slot */
};

struct numbering {
    size_t count, mask;
    struct numbering_slot *slots;
};

void numbering_free(struct numbering *numbering);

/* Makes room for at least `count` keys. */
void numbering_reserve(struct numbering *numbering, size_t count);

/* Folds one more value into a key, which starts as 0. Keys of one value never collide, and longer
   ones only with a chance of 2^-64 a pair. */
static inline uint64_t key_with(uint64_t key, uint64_t value)
{
    key = (key ^ value) * 0x9e3779b97f4a7c15u;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93u;
    return key ^ key >> 32;
}

/* `key` comes from key_with(). A new key gets the count that the numbering had before. */
static inline size_t number_of(struct numbering *numbering, uint64_t key)
{
    if (2 * numbering->count >= numbering->mask)
        numbering_reserve(numbering, numbering->count + 1);
    for (uint64_t at = key;; at++) {
        struct numbering_slot *slot = &numbering->slots[at & numbering->mask];
        if (!slot->successor)
            *slot = (struct numbering_slot){key, ++numbering->count};
        if (slot->key == key)
            return slot->successor - 1;
    }
}

/* Starts to fetch the slot of a key that is due in about NUMBERING_LEAD calls. */
#define NUMBERING_LEAD 12
static inline void numbering_expect(const struct numbering *numbering, uint64_t key)
{
    if (numbering->slots)
        __builtin_prefetch(&numbering->slots[key & numbering->mask]);
}

/* SIZE_MAX if the key has no number. */
size_t numbering_find(const struct numbering *numbering, uint64_t key);

static inline bool numbering_has(const struct numbering *numbering, uint64_t key)
{
    return numbering_find(numbering, key) != SIZE_MAX;
}

static inline bool numbering_is_new(struct numbering *numbering, uint64_t key)
{
    size_t count = numbering->count;
    return number_of(numbering, key) == count;
}

#endif
