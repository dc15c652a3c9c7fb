/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/registry.h"

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(**(const uint64_t *const *)a, **(const uint64_t *const *)b);
}

void *registry_find(const struct registry *registry, uint64_t key)
{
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
    LIST_SORT(registry->entries, compare_keys);
}
