/* SPDX-License-Identifier: MIT */
/* The blocks that the program names itself, by eartrace_name. Safe in hooks. */
#ifndef EAR_NAMED_BLOCKS_H
#define EAR_NAMED_BLOCKS_H

#include "runtime/objects/block_map.h"
#include "runtime/objects/modules.h"

/* Without a name, a stretch between named blocks. */
struct ear_named_block {
    uintptr_t start, end;
    struct ear_name *name;
};

extern _Atomic size_t ear_named_block_count;

void ear_name_block(const struct ear_receiver *call, const struct ear_block_naming *naming);
struct ear_named_block ear_find_named_block(uintptr_t address);

#endif
