/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/import/mappings.h"

splay_tree mappings_new(void)
{
    return splay_tree_new(splay_tree_compare_pointers, NULL, splay_tree_delete_pointers);
}

/* Keyed by their end. */
static void insert(splay_tree mappings, struct mapping mapping)
{
    if (mapping.start < mapping.end)
        splay_tree_insert(mappings, mapping.end,
                          (splay_tree_value)xmemdup(&mapping, sizeof mapping, sizeof mapping));
}

static struct mapping *first_ending_after(splay_tree mappings, uint64_t address)
{
    splay_tree_node node = splay_tree_successor(mappings, address);
    return node ? (struct mapping *)node->value : NULL;
}

void mappings_add(splay_tree mappings, struct mapping mapping)
{
    for (const struct mapping *old; mapping.start < mapping.end &&
                                    (old = first_ending_after(mappings, mapping.start)) &&
                                    old->start < mapping.end;) {
        struct mapping below = *old, above = *old;
        splay_tree_remove(mappings, old->end);
        below.end = mapping.start;
        above.start = mapping.end;
        insert(mappings, below);
        insert(mappings, above);
    }
    insert(mappings, mapping);
}

size_t mappings_copy(splay_tree from, splay_tree to)
{
    size_t count = 0;
    for (const struct mapping *next = first_ending_after(from, 0); next;
         next = first_ending_after(from, next->end), count++)
        insert(to, *next);
    return count;
}

struct mapping *mappings_find(splay_tree mappings, uint64_t address)
{
    struct mapping *found = first_ending_after(mappings, address);
    return found && found->start <= address ? found : NULL;
}
