/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table that keeps totals by key. */
#ifndef EARVIEW_QUERY_TALLY_H
#define EARVIEW_QUERY_TALLY_H

#include "viewer/query/column.h"
#include "viewer/query/totals.h"

struct tally_entry {
    struct totals totals;
    size_t index; /* in the list of entries */
    size_t key_length;
    uint64_t key[KEY_COUNT];
};

#define TALLY_RECENT_BITS 12

/* Set key_length in a zeroed tally to start. */
struct tally {
    size_t key_length;
    LIST(struct tally_entry *) entries; /* in the order first seen */
    htab_t by_key;
    struct tally_entry *recent[1 << TALLY_RECENT_BITS]; /* spares most samples the hash table */
};

void tally_free(struct tally *tally);

/* The slow half of tally_entry(). */
struct tally_entry *tally_look_up(struct tally *tally, const uint64_t *key);

static inline hashval_t tally_hash(const uint64_t *key, size_t length)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ hash >> 29 ^ key[index]) * 0x9e3779b97f4a7c15u;
    return (hashval_t)(hash >> 32);
}

static inline bool tally_has_key(const struct tally_entry *entry, const uint64_t *key,
                                 size_t length)
{
    uint64_t difference = 0;
    for (size_t index = 0; index < length; index++)
        difference |= entry->key[index] ^ key[index];
    return difference == 0;
}

/* Finds the entry, or adds an empty one. */
static inline struct tally_entry *tally_entry(struct tally *tally, const uint64_t *key)
{
    size_t length = tally->key_length;
    struct tally_entry **recent =
        &tally->recent[tally_hash(key, length) >> (32 - TALLY_RECENT_BITS)];
    if (!*recent || !tally_has_key(*recent, key, length))
        *recent = tally_look_up(tally, key);
    return *recent;
}

#endif
