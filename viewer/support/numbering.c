/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/numbering.h"

#include <string.h>

#define FIRST_SLOTS 16

void numbering_free(struct numbering *numbering)
{
    free(numbering->slots);
    *numbering = (struct numbering){0};
}

size_t numbering_find(const struct numbering *numbering, uint64_t key)
{
    for (uint64_t at = key; numbering->slots && numbering->slots[at & numbering->mask].successor;
         at++)
        if (numbering->slots[at & numbering->mask].key == key)
            return numbering->slots[at & numbering->mask].successor - 1;
    return SIZE_MAX;
}

void numbering_reserve(struct numbering *numbering, size_t count)
{
    size_t old_size = numbering->slots ? numbering->mask + 1 : 0;
    size_t size = MAX(old_size, FIRST_SLOTS);
    while (2 * count >= size)
        size *= 2;
    if (size == old_size)
        return;

    /* Not calloc: a page that is read before it is written faults twice, and stops the other cores.
     */
    struct numbering_slot *slots = memset(xmalloc(size * sizeof *slots), 0, size * sizeof *slots);
    for (size_t index = 0; index < old_size; index++) {
        struct numbering_slot slot = numbering->slots[index];
        if (!slot.successor)
            continue;
        uint64_t at = slot.key;
        while (slots[at & (size - 1)].successor)
            at++;
        slots[at & (size - 1)] = slot;
    }
    free(numbering->slots);
    numbering->slots = slots;
    numbering->mask = size - 1;
}
