/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Entries of one kind, each of which starts with its 64-bit key. A zeroed registry is empty. */
#ifndef EARVIEW_TRACE_REGISTRY_H
#define EARVIEW_TRACE_REGISTRY_H

#include "viewer/support/numbering.h"

struct registry {
    struct numbering numbering;
    LIST(void *) by_number;
    LIST(void *) entries; /* in the order first seen, until sorted */
};

/* NULL if there is none. */
void *registry_find(const struct registry *registry, uint64_t key);

/* Finds the entry, or adds one that is zero but for its key. */
void *registry_entry(struct registry *registry, uint64_t key, size_t size);

void registry_sort(struct registry *registry);
void registry_free(struct registry *registry);

#endif
