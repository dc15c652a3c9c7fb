/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ranges of addresses, of which a new one replaces what it covers, as mappings do. */
#ifndef EARVIEW_IMPORT_MAPPINGS_H
#define EARVIEW_IMPORT_MAPPINGS_H

#include <stdint.h>

#include <libiberty/splay-tree.h>

#include "viewer/support/containers.h"

struct mapped_file;

struct mapping {
    uint64_t start, end;
    uint64_t bias; /* an address less this is the file's own address, or its offset there */
    uint64_t code; /* of a whole image: an address in its code */
    struct mapped_file *file;
    bool is_listed; /* among the trace's blocks */
};

splay_tree mappings_new(void);
void mappings_add(splay_tree mappings, struct mapping mapping);

/* Returns how many there were. */
size_t mappings_copy(splay_tree from, splay_tree to);

/* NULL if there is none. It holds until the next is added. */
struct mapping *mappings_find(splay_tree mappings, uint64_t address);

#endif
