/* SPDX-License-Identifier: MIT */
/* Resolves an address to its object, and defines objects and blocks as samples find them. Safe in
   hooks. */
#ifndef EAR_OBJECTS_H
#define EAR_OBJECTS_H

#include "runtime/objects/block_map.h"
#include "runtime/objects/locals.h"
#include "runtime/objects/modules.h"
#include "runtime/objects/owners.h"
#include "runtime/run.h"

#define EAR_RECENT_OBJECTS 256

struct ear_thread;

/* Holds for as long as its large block is unchanged, or without one its module is loaded. */
struct ear_recent_object {
    struct ear_found_block block;
    const struct ear_extent *extent;
    const struct ear_loaded_module *module;
    uint32_t object;
};

struct ear_thread_objects {
    /* As much of the stack as has been seen in use. Other threads read these. */
    _Atomic uintptr_t stack_low, stack_high;
    uintptr_t thread_pointer, usual_stack_size;
    struct ear_name stack;
    struct ear_spelling stack_name;
    struct ear_locals locals;
    struct ear_new_blocks new_blocks;

    struct ear_recent_object recent[EAR_RECENT_OBJECTS]; /* by site */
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

/* For an address in nothing known, whose frame may have come and gone between two hooks. Returns
   whether it is taken for the thread's stack. */
bool ear_note_deep_frame(struct ear_thread *thread, uintptr_t address);

/* Addresses that all belong to one object for now, though it may have more. */
struct ear_span {
    uintptr_t start;
    size_t size;
    uint32_t object; /* 0: nothing known */
    bool is_small_block;
};

/* `thread` made the access, or is null. `recent` starts zeroed, and speeds up the next call. */
struct ear_span ear_span_at(struct ear_thread *thread, struct ear_recent_object *recent,
                            uintptr_t address);

/* The one object that all memory under this name shares. */
uint32_t ear_object_named(struct ear_name *name, enum ear_memory memory, uint32_t module,
                          size_t size);

/* 0 if the address is in nothing known. */
uint32_t ear_object_at(struct ear_thread *thread, uint32_t site, uintptr_t address);

/* The same for an instruction. */
uint32_t ear_code_object_at(uintptr_t address);

/* Whether a span from ear_span_at is still good, given what that left in `recent` and the thread
   whose stack it is in, if any. Only variables, large blocks and stacks can be told to be. */
bool ear_span_still_holds(struct ear_span span, const struct ear_recent_object *recent,
                          struct ear_thread *stack_owner);

/* Enters a new block, and lets compiled code name it. Returns `block`, which may be null. */
void *ear_begin_block(void *block, size_t size, enum ear_memory memory, uint32_t receiver);

/* `handle` is the block, or the pointer through which it is handed back. */
static inline void ear_offer_block(const void *handle, uint32_t *tag)
{
    ear_store_thread_word(ear_run.state_offset, offsetof(struct ear_state, fresh_tag),
                          (uintptr_t)tag);
    ear_store_thread_word(ear_run.state_offset, offsetof(struct ear_state, fresh_block),
                          (uintptr_t)handle);
}

/* Removes a block that is about to be freed or unmapped. */
void ear_end_block(struct ear_found_block block);

/* Defines the names and lifetimes of blocks as they stand at the end of the run. */
void ear_finish_objects(void);

#endif
