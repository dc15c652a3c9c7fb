/* SPDX-License-Identifier: MIT */
#include "runtime/objects/allocators.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/objects/objects.h"
#include "runtime/processes.h"
#include "runtime/run.h"
#include "runtime/thread.h"

#define RECEIVER_OF(block) ((block).tag & ~EAR_TAG_RUNTIME_BITS)

/* The two that programs call a hundred million times come first, and skip the runtime's PLT. */
enum { MALLOC, FREE };
#define ORIGINAL(index, type) ((type)ear_stand_ins[index].original)

static inline void *add(void *block, size_t size)
{
    uint32_t *tag = ear_small_tag((uintptr_t)block);
    if (__builtin_expect(size >= EAR_SMALL_LIMIT || !tag, 0))
        return ear_begin_block(block, size, EAR_MEMORY_HEAP, 0);
    EAR_WRITE_TAG(tag, ear_small_tag_value((uintptr_t)block, size) | ear_state()->container);
    ear_offer_block(block, tag);
    return block;
}

static __attribute__((noinline)) void *malloc_large(size_t size)
{
    return ear_begin_block(malloc(size), size, EAR_MEMORY_HEAP, 0);
}

static void *stand_in_malloc(size_t size)
{
    if (__builtin_expect(size >= EAR_SMALL_LIMIT, 0))
        return malloc_large(size);
    return add(ORIGINAL(MALLOC, void *(*)(size_t))(size), size);
}

static void *stand_in_calloc(size_t count, size_t size)
{
    return add(calloc(count, size), count * size);
}

static void *stand_in_aligned_alloc(size_t alignment, size_t size)
{
    return add(aligned_alloc(alignment, size), size);
}

static void *stand_in_memalign(size_t alignment, size_t size)
{
    return add(memalign(alignment, size), size);
}

static void *stand_in_valloc(size_t size)
{
    return add(valloc(size), size);
}

static int stand_in_posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = posix_memalign(block, alignment, size);
    if (!error)
        add(*block, size);
    if (!error && ear_state()->fresh_block == (uintptr_t)*block)
        ear_offer_block(block, ear_state()->fresh_tag);
    return error;
}

void ear_announce_release(uintptr_t start, size_t size)
{
    struct ear_thread *thread = ear_this_thread;
    if (!size || !ear_run.engine->release || !ear_is_tracing() ||
        (thread && !ear_enter_runtime(thread, __builtin_frame_address(0))))
        return;
    ear_run.engine->release(thread, start, size);
    if (thread)
        ear_leave_runtime(thread);
}

static struct ear_found_block end_heap_block(void *block)
{
    struct ear_found_block found = ear_block_starting_at((uintptr_t)block);
    ear_announce_release(found.start, found.size);
    ear_end_block(found);
    return found;
}

static __attribute__((noinline)) void free_any(void *block)
{
    if (block)
        end_heap_block(block);
    free(block);
}

static void stand_in_free(void *block)
{
    uint32_t *tag = ear_small_tag((uintptr_t)block);
    if (__builtin_expect(
            !tag || ear_read_tag(tag) % EAR_SMALL_LIMIT == 0 || ear_run.engine->release, 0)) {
        free_any(block);
        return;
    }
    EAR_WRITE_TAG(tag, 0);
    ORIGINAL(FREE, void (*)(void *))(block);
}

/* The new block keeps the old one's name until it is given another. */
static void *stand_in_realloc(void *old, size_t size)
{
    struct ear_found_block before = end_heap_block(old);
    void *block = realloc(old, size);
    if (!block && size && before.size)
        ear_add_block(before.start, before.size, EAR_MEMORY_HEAP, RECEIVER_OF(before));
    return ear_begin_block(block, size, EAR_MEMORY_HEAP, RECEIVER_OF(before));
}

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) & -page;
}

/* What is left of a mapping on either side keeps its name. Returns the first one cut. */
static struct ear_found_block cut_mappings(uintptr_t start, size_t size)
{
    struct ear_found_block first = {0};
    ear_announce_release(start, whole_pages(size));
    for (uintptr_t end = start + whole_pages(size); start < end;) {
        struct ear_found_block block = ear_find_block(start);
        enum ear_memory memory = ear_block_memory(block);
        if (!block.size || memory == EAR_MEMORY_HEAP)
            break;
        ear_end_block(block);
        uintptr_t block_end = block.start + block.size;
        if (block.start < start)
            ear_add_block(block.start, start - block.start, memory, RECEIVER_OF(block));
        if (block_end > end)
            ear_add_block(end, block_end - end, memory, RECEIVER_OF(block));
        first = first.size ? first : block;
        start = block_end;
    }
    return first;
}

static void *add_mapping(void *pages, size_t size, int flags)
{
    if (pages == MAP_FAILED)
        return pages;
    cut_mappings((uintptr_t)pages, size);
    return ear_begin_block(pages, whole_pages(size),
                           flags & MAP_SHARED ? EAR_MEMORY_SHARED : EAR_MEMORY_MAPPED, 0);
}

static void *stand_in_mmap(void *hint, size_t size, int protection, int flags, int file,
                           off_t offset)
{
    return add_mapping(mmap(hint, size, protection, flags, file, offset), size, flags);
}

static void *stand_in_mmap64(void *hint, size_t size, int protection, int flags, int file,
                             off64_t offset)
{
    return add_mapping(mmap64(hint, size, protection, flags, file, offset), size, flags);
}

static int stand_in_munmap(void *pages, size_t size)
{
    if ((uintptr_t)pages == whole_pages((uintptr_t)pages))
        cut_mappings((uintptr_t)pages, size);
    return munmap(pages, size);
}

static void *stand_in_mremap(void *old, size_t old_size, size_t size, int flags, void *wanted)
{
    struct ear_found_block before = cut_mappings((uintptr_t)old, old_size);
    void *pages = mremap(old, old_size, size, flags, wanted);
    bool moved = pages != MAP_FAILED;
    if (before.size)
        ear_begin_block(moved ? pages : old, whole_pages(moved ? size : old_size),
                        ear_block_memory(before), RECEIVER_OF(before));
    return pages;
}

#define STAND_IN(name)                                                                             \
    {                                                                                              \
#name, (void (*)(void))stand_in_##name, 0                                                  \
    }

#define PROCESS_STAND_IN(name, ...) {#name, (void (*)(void))ear_stand_in_##name, 0},

struct ear_stand_in ear_stand_ins[] = {[MALLOC] = STAND_IN(malloc),
                                       [FREE] = STAND_IN(free),
                                       STAND_IN(calloc),
                                       STAND_IN(realloc),
                                       STAND_IN(aligned_alloc),
                                       STAND_IN(memalign),
                                       STAND_IN(valloc),
                                       STAND_IN(posix_memalign),
                                       STAND_IN(mmap),
                                       STAND_IN(mmap64),
                                       STAND_IN(munmap),
                                       STAND_IN(mremap),
                                       PROCESS_STAND_IN(fork, ) PROCESS_STAND_IN(daemon, )
                                           EAR_PRELUDES(PROCESS_STAND_IN)};
const size_t ear_stand_in_count = sizeof ear_stand_ins / sizeof *ear_stand_ins;

/* A program may have linked these to functions of its own, which must then be called. */
static void bypass(uintptr_t *link, const struct ear_stand_in *stand_in)
{
    if (*link == (uintptr_t)stand_in->function)
        *link = stand_in->original;
}

void ear_link_heap(struct ear_heap_links *links)
{
    if (ear_run.engine->release)
        return;
    bypass(&links->allocate, &ear_stand_ins[MALLOC]);
    bypass(&links->release, &ear_stand_ins[FREE]);
    links->zones = ear_small_zones;
    atomic_thread_fence(memory_order_release);
    links->zone_mask = EAR_ZONES - 1;
}
