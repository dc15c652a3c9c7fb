/* SPDX-License-Identifier: MIT */
/* Names the large blocks that a call has left in its caller's object after that object. Safe in
   hooks. */
#ifndef EAR_OWNERS_H
#define EAR_OWNERS_H

#include "runtime/objects/block_map.h"

#define EAR_NEW_BLOCKS 256

struct ear_thread;

/* A thread's latest large blocks, by ear_state.large_blocks. */
struct ear_new_blocks {
    struct ear_large_block *items[EAR_NEW_BLOCKS];
};

void ear_note_new_block(struct ear_large_block *block);

/* Answers the OWNER hook. */
void ear_claim_blocks(struct ear_thread *thread, const struct ear_receiver *owner, uintptr_t object,
                      uint64_t since);

#endif
