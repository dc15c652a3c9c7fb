/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/registry.h"
#include "viewer/support/order.h"

static void find_key(const void *entry, uint64_t *keys, const void *context)
{
    find_own_key(*(const void *const *)entry, keys, context);
}

void *registry_find(const struct registry *registry, uint64_t key)
{
    /* Ids mostly count up from 1. */
    if (key - 1 < registry->entries.count && *(uint64_t *)registry->entries.items[key - 1] == key)
        return registry->entries.items[key - 1];

    size_t number = numbering_find(&registry->numbering, key_with(0, key));
    return number == SIZE_MAX ? NULL : registry->by_number.items[number];
}

void *registry_entry(struct registry *registry, uint64_t key, size_t size)
{
    size_t number = number_of(&registry->numbering, key_with(0, key));
    if (number == registry->by_number.count) {
        void *entry = xmemdup(&key, sizeof key, size);
        LIST_ADD(registry->by_number, entry);
        LIST_ADD(registry->entries, entry);
    }
    return registry->by_number.items[number];
}

void registry_free(struct registry *registry)
{
    for (size_t number = 0; number < registry->by_number.count; number++)
        free(registry->by_number.items[number]);
    numbering_free(&registry->numbering);
    free(registry->by_number.items);
    free(registry->entries.items);
}

void registry_sort(struct registry *registry)
{
    LIST_SORT_BY(registry->entries, .width = 1, .find_keys = find_key);
}
