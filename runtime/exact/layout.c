/* SPDX-License-Identifier: MIT */
#include "runtime/exact/layout.h"

#include <unistd.h>

#include "runtime/thread.h"

/* Before main the heap has grown alike in each run, and by less than this. */
#define EARLY_HEAP ((uintptr_t)1 << 20)
#define HUGE_PAGE ((uintptr_t)1 << 21)
#define STEADY_BITS 30

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)getpagesize();
}

/* Takes the anchor's page to `place`, in a range of its own above all real addresses. */
static uintptr_t shift_for(uintptr_t anchor, uintptr_t place)
{
    uintptr_t range = page_of(anchor) * 0x9e3779b97f4a7c15u >> 2 | (uintptr_t)1 << 62;
    return (range >> STEADY_BITS << STEADY_BITS) + page_of(place) - page_of(anchor);
}

struct exact_layout exact_find_layout(uint64_t line)
{
    uintptr_t heap = page_of((uintptr_t)sbrk(0));
    return (struct exact_layout){heap - EARLY_HEAP, shift_for(heap, 0), line};
}

/* A block that starts a huge page is steady as it is, and so are the heaps of other threads. */
uintptr_t exact_shift_of(const struct exact_layout *layout, struct ear_span span,
                         const struct ear_thread *stack_owner, uintptr_t address)
{
    if (span.is_small_block || exact_heap_shift(layout, address))
        return exact_heap_shift(layout, address);
    const struct ear_loaded_module *module = ear_module_at(address);
    if (module)
        return shift_for(module->start, 0);
    if (stack_owner) {
        uintptr_t top = stack_owner->objects.stack_high;
        return shift_for(top, 0) - (top - page_of(top)) / layout->line * layout->line;
    }
    struct ear_found_block block = ear_find_block(address);
    bool is_mapped = block.size >= EAR_MAPPED_BLOCK_SIZE && page_of(block.start) % HUGE_PAGE != 0;
    return is_mapped ? shift_for(block.start, block.large->packed_start) : 0;
}
