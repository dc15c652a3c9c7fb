/* SPDX-License-Identifier: MIT */
/* Stand-ins for the C library's allocators, which keep the block map. They pass every request on
   unchanged. */
#ifndef EAR_ALLOCATORS_H
#define EAR_ALLOCATORS_H

#include <stddef.h>
#include "runtime/abi.h"

struct ear_stand_in {
    const char *name;
    void (*function)(void);
    uintptr_t original; /* where the runtime's own calls go; found by rebind.c */
};

extern struct ear_stand_in ear_stand_ins[];
extern const size_t ear_stand_in_count;

/* Lets a buffering engine see to these bytes while they still have their name. */
void ear_announce_release(uintptr_t start, size_t size);

/* Call it once the module that holds them has been rebound. */
void ear_link_heap(struct ear_heap_links *links);

#endif
