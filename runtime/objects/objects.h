/* SPDX-License-Identifier: MIT */
/* Resolves an address to its object, and defines objects and blocks as samples find them. Safe in
   hooks. */
#ifndef EAR_OBJECTS_H
#define EAR_OBJECTS_H

#include "runtime/objects/block_map.h"
#include "runtime/objects/modules.h"

#define EAR_RECENT_OBJECTS 8

struct ear_thread;

/* Holds for as long as its extent, or without one its module, does. */
struct ear_recent_object {
    uintptr_t start;
    size_t size;
    uint32_t object;
    const struct ear_extent *extent;
    const struct ear_loaded_module *module;
};

struct ear_thread_objects {
    /* As much of the stack as has been seen in use. Other threads read these. */
    _Atomic uintptr_t stack_low, stack_high;
    struct ear_name stack;
    char stack_name[32];

    struct ear_recent_object recent[EAR_RECENT_OBJECTS];
    unsigned next_recent;
};

/* Call it on the thread itself. */
void ear_note_stack(struct ear_thread *thread, bool is_main);

/* A frame that far down is on some other stack, such as a signal handler's. */
#define EAR_LARGEST_STACK ((uintptr_t)1 << 36)

static inline void ear_note_stack_depth(struct ear_thread_objects *objects, uintptr_t frame)
{
    if (frame < objects->stack_low && objects->stack_high - frame < EAR_LARGEST_STACK)
        objects->stack_low = frame;
}

/* 0 if the address is in nothing known. */
uint32_t ear_object_at(struct ear_thread *thread, uintptr_t address);

/* Removes a block that is about to be freed or unmapped. */
void ear_end_block(struct ear_found_block block);

/* Defines the names and lifetimes of blocks as they stand at the end of the run. */
void ear_finish_objects(void);

#endif
