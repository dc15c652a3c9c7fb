/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/registry.h"

static hashval_t hash_key(const void *entry)
{
    return (hashval_t)(*(const uint64_t *)entry * 0x9e3779b97f4a7c15u >> 32);
}

static int same_key(const void *a, const void *b)
{
    return *(const uint64_t *)a == *(const uint64_t *)b;
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(**(const uint64_t *const *)a, **(const uint64_t *const *)b);
}

void *registry_find(const struct registry *registry, uint64_t key)
{
    return registry->by_key ? htab_find(registry->by_key, &key) : NULL;
}

void *registry_entry(struct registry *registry, uint64_t key, size_t size)
{
    if (!registry->by_key)
        registry->by_key = htab_create_alloc(64, hash_key, same_key, free, xcalloc, free);
    void **slot = htab_find_slot(registry->by_key, &key, INSERT);
    if (!*slot) {
        *slot = xmemdup(&key, sizeof key, size);
        LIST_ADD(registry->entries, *slot);
    }
    return *slot;
}

void registry_free(struct registry *registry)
{
    if (registry->by_key)
        htab_delete(registry->by_key);
    free(registry->entries.items);
}

void registry_sort(struct registry *registry)
{
    LIST_SORT(registry->entries, compare_keys);
}
