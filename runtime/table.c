/* SPDX-License-Identifier: MIT */
#include "runtime/table.h"

#include "runtime/memory.h"

#define BUCKET_BITS 14

static struct ear_entry *_Atomic buckets[1u << BUCKET_BITS];

static struct ear_entry *_Atomic *bucket_of(struct ear_key key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15u;
    uint64_t hash = (((uintptr_t)key.owner + key.first * golden) ^ key.second) * golden;
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

struct ear_entry *ear_table_find(struct ear_key key)
{
    struct ear_entry *entry = atomic_load(bucket_of(key));
    while (entry && (entry->key.owner != key.owner || entry->key.first != key.first ||
                     entry->key.second != key.second))
        entry = entry->next;
    return entry;
}

void ear_table_add(struct ear_entry *entry)
{
    EAR_PUSH(bucket_of(entry->key), entry);
}
