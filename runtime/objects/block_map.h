/* SPDX-License-Identifier: MIT */
/* Finds the heap or mapped block that holds an address. Lock-free, and safe in hooks.

   A block is entered once, at the granule where it starts, in the level whose granules it is too
   large to share. A search looks back from an address for the nearest start. */
#ifndef EAR_BLOCK_MAP_H
#define EAR_BLOCK_MAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "runtime/abi.h"
#include "runtime/machine.h"

#define EAR_SMALL_GRANULE ((size_t)1 << EAR_SMALL_GRANULE_BITS)
#define EAR_ZONES ((size_t)1 << (EAR_ADDRESS_BITS - EAR_ZONE_BITS))

/* From here up, the C library gives a block a mapping of its own. */
#define EAR_MAPPED_BLOCK_SIZE ((size_t)128 << 10)

struct ear_large_block {
    _Atomic uintptr_t start;
    _Atomic size_t size;               /* 0: no block */
    uint64_t birth_ticks;              /* 0: not timed */
    struct ear_extent *_Atomic extent; /* objects.c sets it at the first sample */
    uint32_t tag;                      /* its ear_memory and its receiver */
    uint32_t serial;                   /* ear_state.large_blocks after its allocation */
    /* The low bits of where it would start if the blocks that its thread has mapped lay end to end,
       as they do not depend on the kernel's choice. */
    uint32_t packed_start;
};

struct ear_found_block {
    uintptr_t start;
    size_t size; /* 0: none */
    uint32_t tag;
    struct ear_large_block *large; /* null for a small one */
};

extern uint32_t *_Atomic ear_small_zones[EAR_ZONES];

/* Null if no small block has ever started in this zone. */
static inline uint32_t *ear_small_tag(uintptr_t address)
{
    uint32_t *tags = atomic_load_explicit(&ear_small_zones[(address >> EAR_ZONE_BITS) % EAR_ZONES],
                                          memory_order_acquire);
    return tags ? tags + address % ((size_t)1 << EAR_ZONE_BITS) / (1u << EAR_SMALL_GRANULE_BITS)
                : NULL;
}

/* A thread can look at a tag while another, which owns the block, changes it. */
static inline uint32_t ear_read_tag(const uint32_t *tag)
{
    return __atomic_load_n(tag, __ATOMIC_RELAXED);
}

#define EAR_WRITE_TAG(tag, value) __atomic_store_n(tag, value, __ATOMIC_RELAXED)

static inline uint32_t ear_small_tag_value(uintptr_t start, size_t size)
{
    return (uint32_t)(size | (start << EAR_HALF_GRANULE_SHIFT & EAR_SMALL_LIMIT));
}

/* The small block that starts in this address's granule. */
static inline struct ear_found_block ear_small_block_in(uintptr_t granule)
{
    const uint32_t *entry = ear_small_tag(granule);
    uint32_t tag = entry ? ear_read_tag(entry) : 0;
    uintptr_t start =
        (granule & -EAR_SMALL_GRANULE) + (tag & EAR_SMALL_LIMIT ? EAR_SMALL_GRANULE / 2 : 0);
    return (struct ear_found_block){start, tag % EAR_SMALL_LIMIT, tag, NULL};
}

/* Returns the block's tag, or null. `receiver` is placed as in a tag. */
uint32_t *ear_add_block(uintptr_t start, size_t size, enum ear_memory memory, uint32_t receiver);

/* The heap block that starts exactly here. */
struct ear_found_block ear_block_starting_at(uintptr_t start);

/* The smallest block that holds the address. */
struct ear_found_block ear_find_block(uintptr_t address);
struct ear_found_block ear_find_small_block(uintptr_t address);
struct ear_found_block ear_find_large_block(uintptr_t address);

/* Addresses around this one where no heap block starts, as far as that is quick to tell; or none.
 */
struct ear_range {
    uintptr_t start, end;
} ear_range_without_starts(uintptr_t address);

void ear_remove_block(struct ear_found_block block);

static inline enum ear_memory ear_block_memory(struct ear_found_block block)
{
    return block.large ? block.tag & EAR_TAG_RUNTIME_BITS : EAR_MEMORY_HEAP;
}

#endif
