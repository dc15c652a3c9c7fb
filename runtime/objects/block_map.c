/* SPDX-License-Identifier: MIT */
#include "runtime/objects/block_map.h"

#include "runtime/machine.h"
#include "runtime/memory.h"

#define LEVELS 4
#define SMALLEST_PAGE 4096
#define PART_BITS (EAR_ZONE_BITS - 6)

static const unsigned granule_bits[LEVELS] = {EAR_SMALL_SIZE_BITS, 17, 23, EAR_ZONE_BITS};

uint32_t *_Atomic ear_small_zones[EAR_ZONES];
/* In a zone, a level of N granules starts at entry N. */
static struct ear_large_block *_Atomic large_zones[EAR_ZONES];
static _Atomic size_t largest[LEVELS];
/* A bit for each 64th of a zone in which a large heap block has ever started. */
static _Atomic uint64_t heap_parts[EAR_ZONES];

static size_t granules_in_zone(unsigned level)
{
    return (size_t)1 << (EAR_ZONE_BITS - granule_bits[level]);
}

static size_t zone_of(uintptr_t address)
{
    return (address >> EAR_ZONE_BITS) % EAR_ZONES;
}

static unsigned part_of(uintptr_t address)
{
    return (address >> PART_BITS) % 64;
}

static inline struct ear_large_block *large_entry(unsigned level, uintptr_t address)
{
    struct ear_large_block *zone = atomic_load(&large_zones[zone_of(address)]);
    return zone ? zone + granules_in_zone(level) +
                      ((address >> granule_bits[level]) & (granules_in_zone(level) - 1))
                : NULL;
}

static uint32_t *add_small(uintptr_t start, size_t size, uint32_t receiver)
{
    ear_map_once((void *_Atomic *)&ear_small_zones[zone_of(start)],
                 sizeof(uint32_t) << (EAR_ZONE_BITS - EAR_SMALL_GRANULE_BITS));
    uint32_t *tag = ear_small_tag(start);
    if (tag)
        EAR_WRITE_TAG(tag, ear_small_tag_value(start, size) | receiver);
    return tag;
}

uint32_t *ear_add_block(uintptr_t start, size_t size, enum ear_memory memory, uint32_t receiver)
{
    if (size < EAR_SMALL_LIMIT)
        return add_small(start, size, receiver);

    unsigned level = 0;
    while (level + 1 < LEVELS && size >> granule_bits[level + 1])
        level++;
    for (size_t known = atomic_load(&largest[level]);
         size > known && !atomic_compare_exchange_weak(&largest[level], &known, size);)
        ;
    ear_map_once((void *_Atomic *)&large_zones[zone_of(start)],
                 2 * granules_in_zone(0) * sizeof(struct ear_large_block));
    struct ear_large_block *block = large_entry(level, start);
    if (!block)
        return NULL;

    if (memory == EAR_MEMORY_HEAP && !(heap_parts[zone_of(start)] >> part_of(start) & 1))
        heap_parts[zone_of(start)] |= (uint64_t)1 << part_of(start);

    static _Thread_local uint32_t packed;
    if (size >= EAR_MAPPED_BLOCK_SIZE && block->start != start)
        block->packed_start = packed -= (uint32_t)(size | (SMALLEST_PAGE - 1)) + 1;
    EAR_WRITE_TAG(&block->tag, memory | receiver);
    block->birth_ticks = level > 0 ? ear_ticks() : 0;
    atomic_store_explicit(&block->extent, NULL, memory_order_relaxed);
    atomic_store_explicit(&block->start, start, memory_order_relaxed);
    atomic_store_explicit(&block->size, size, memory_order_release);
    return &block->tag;
}

static inline struct ear_found_block large_block_in(unsigned level, uintptr_t granule)
{
    struct ear_large_block *block = large_entry(level, granule);
    size_t size = block ? atomic_load_explicit(&block->size, memory_order_acquire) : 0;
    if (size == 0)
        return (struct ear_found_block){0};
    return (struct ear_found_block){block->start, size, ear_read_tag(&block->tag), block};
}

struct ear_found_block ear_block_starting_at(uintptr_t start)
{
    struct ear_found_block block = ear_small_block_in(start);
    if (block.size)
        return block;
    for (unsigned level = 0; level < LEVELS; level++) {
        block = large_block_in(level, start);
        if (block.start == start && ear_block_memory(block) == EAR_MEMORY_HEAP)
            return block;
    }
    return (struct ear_found_block){0};
}

static struct ear_found_block if_holds(struct ear_found_block block, uintptr_t address)
{
    return address - block.start < block.size ? block : (struct ear_found_block){0};
}

struct ear_found_block ear_find_small_block(uintptr_t address)
{
    uintptr_t lowest =
        address > EAR_SMALL_LIMIT + EAR_SMALL_GRANULE ? address - EAR_SMALL_LIMIT : address;
    if (!ear_small_tag(address) && !ear_small_tag(lowest))
        return (struct ear_found_block){0};
    for (uintptr_t granule = address; granule >= lowest && granule <= address;
         granule -= EAR_SMALL_GRANULE) {
        struct ear_found_block block = ear_small_block_in(granule);
        if (block.size && block.start <= address)
            return if_holds(block, address);
    }
    return (struct ear_found_block){0};
}

static struct ear_found_block search_large(unsigned level, uintptr_t address)
{
    size_t granule = (size_t)1 << granule_bits[level], reach = atomic_load(&largest[level]);
    for (size_t back = 0; reach && back < reach + granule && back <= address; back += granule) {
        struct ear_found_block block = large_block_in(level, address - back);
        if (block.size && block.start <= address)
            return if_holds(block, address);
    }
    return (struct ear_found_block){0};
}

struct ear_found_block ear_find_large_block(uintptr_t address)
{
    struct ear_found_block block = {0};
    for (unsigned level = 0; level < LEVELS && !block.size; level++)
        block = search_large(level, address);
    return block;
}

struct ear_found_block ear_find_block(uintptr_t address)
{
    struct ear_found_block block = ear_find_small_block(address);
    return block.size ? block : ear_find_large_block(address);
}

struct ear_range ear_range_without_starts(uintptr_t address)
{
    uint64_t parts = heap_parts[zone_of(address)], own = (uint64_t)1 << part_of(address);
    if ((parts & own) || ear_small_tag(address))
        return (struct ear_range){0};
    uintptr_t zone = address >> EAR_ZONE_BITS << EAR_ZONE_BITS;
    uint64_t below = parts & (own - 1), above = parts & -own;
    uintptr_t first = below ? 64 - (unsigned)__builtin_clzll(below) : 0;
    uintptr_t end = above ? (unsigned)__builtin_ctzll(above) : 64;
    return (struct ear_range){zone + (first << PART_BITS), zone + (end << PART_BITS)};
}

void ear_remove_block(struct ear_found_block block)
{
    if (block.large)
        atomic_store_explicit(&block.large->size, 0, memory_order_release);
    else if (block.size)
        EAR_WRITE_TAG(ear_small_tag(block.start), 0);
}
