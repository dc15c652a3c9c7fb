/* SPDX-License-Identifier: MIT */
/* The variables in the frames that a thread has had. Safe in hooks. */
#ifndef EAR_LOCALS_H
#define EAR_LOCALS_H

#include "runtime/objects/named_blocks.h"

#define EAR_MAX_LOCALS 160

struct ear_thread;

/* It is there whenever its mark holds this token. */
struct ear_local {
    struct ear_named_block block;
    const struct ear_frame_mark *mark;
    uint64_t token;
};

/* Other threads look up addresses here, and so read marks on this thread's stack. */
struct ear_locals {
    _Atomic uint32_t count, readers;
    _Atomic bool may_be_unmapped; /* else readers are not counted */
    struct ear_local items[EAR_MAX_LOCALS];
    uint32_t hooks; /* since `ticks` */
    uint64_t ticks;
};

/* Answers the FRAME hook. */
int64_t ear_enter_frame(struct ear_thread *thread, const struct ear_receiver *list,
                        const struct ear_frame_mark *mark, uint64_t token);

struct ear_named_block ear_find_local(struct ear_locals *locals, uintptr_t address);

/* For a thread that ends. Afterwards no other reads its stack. */
void ear_forget_locals(struct ear_locals *locals);

#endif
