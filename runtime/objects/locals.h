/* SPDX-License-Identifier: MIT */
/* The arrays in a thread's frames, which functions list on entry. Safe in hooks. */
#ifndef EAR_LOCALS_H
#define EAR_LOCALS_H

#include "runtime/objects/named_blocks.h"

#define EAR_MAX_LOCALS 96

struct ear_thread;

/* Other threads read the first two. */
struct ear_locals {
    _Atomic uint32_t count;
    struct ear_named_block items[EAR_MAX_LOCALS];
    uint32_t hooks; /* since `ticks` */
    uint64_t ticks;
};

/* These answer the FRAME, LOCAL and FRAME_END hooks. */
int64_t ear_enter_frame(struct ear_thread *thread, uintptr_t stack_pointer, int64_t *mark);
void ear_add_local(struct ear_thread *thread, const struct ear_receiver *variable, uintptr_t start);
void ear_leave_frame(struct ear_thread *thread, int64_t mark);

struct ear_named_block ear_find_local(const struct ear_locals *locals, uintptr_t address);

#endif
