/* SPDX-License-Identifier: MIT */
/* The kernel puts the heap, each module, each stack and each mapping somewhere new in every run.
   Beyond L1 that would change which lines meet in a set. So the private levels there see each of
   them moved to a place whose low bits are the same in every run: a stack by whole lines, and the
   rest by whole pages. */
#ifndef EAR_EXACT_LAYOUT_H
#define EAR_EXACT_LAYOUT_H

#include "runtime/objects/objects.h"

/* As far as the heap that grows by brk may go. */
#define EXACT_LARGEST_HEAP ((uintptr_t)1 << 40)

struct exact_layout {
    uintptr_t heap_start, heap_shift, line;
};

struct exact_layout exact_find_layout(uint64_t line);

/* What is added to an address of a small block, or of anything else in that heap. */
static inline uintptr_t exact_heap_shift(const struct exact_layout *layout, uintptr_t address)
{
    return address - layout->heap_start < EXACT_LARGEST_HEAP ? layout->heap_shift : 0;
}

/* The same for any span. `stack_owner` is the thread whose stack it lies in, or null. */
uintptr_t exact_shift_of(const struct exact_layout *layout, struct ear_span span,
                         const struct ear_thread *stack_owner, uintptr_t address);

#endif
