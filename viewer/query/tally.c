/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/tally.h"

#include <string.h>

static hashval_t hash_entry(const void *stored)
{
    const struct tally_entry *entry = stored;
    return tally_hash(entry->key, entry->key_length);
}

static int entry_has_key(const void *stored, const void *key)
{
    const struct tally_entry *entry = stored;
    return tally_has_key(entry, key, entry->key_length);
}

struct tally_entry *tally_look_up(struct tally *tally, const uint64_t *key)
{
    if (!tally->by_key)
        tally->by_key = htab_create_alloc(256, hash_entry, entry_has_key, free, xcalloc, free);
    size_t length = tally->key_length;
    void **slot = htab_find_slot_with_hash(tally->by_key, key, tally_hash(key, length), INSERT);
    if (!*slot) {
        struct tally_entry *entry = xmalloc(sizeof *entry);
        *entry = (struct tally_entry){
            .totals = NO_TOTALS, .index = tally->entries.count, .key_length = length};
        memcpy(entry->key, key, length * sizeof *key);
        LIST_ADD(tally->entries, entry);
        *slot = entry;
    }
    return *slot;
}

void tally_free(struct tally *tally)
{
    if (tally->by_key)
        htab_delete(tally->by_key);
    free(tally->entries.items);
}
