/* SPDX-License-Identifier: MIT */
#include "runtime/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "runtime/machine.h"
#include "runtime/run.h"

#define LARGEST_PAGE ((size_t)1 << 16)
#define SLAB_SIZE ((size_t)1 << 20)

struct slab {
    _Atomic size_t used;
    _Alignas(16) char bytes[SLAB_SIZE];
};

static struct slab *_Atomic current_slab;

void *ear_map(size_t size)
{
    long pages = ear_syscall(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (pages < 0) {
        ear_fail("out of memory");
        return NULL;
    }
    /* Most of these are sparse, and a huge page would fill them in. */
    ear_syscall(SYS_madvise, pages, (long)size, MADV_NOHUGEPAGE, 0, 0);
    return (void *)pages;
}

void ear_unmap(void *pages, size_t size)
{
    ear_syscall(SYS_munmap, (long)pages, (long)size, 0, 0, 0);
}

void ear_clear(void *memory, size_t size)
{
    char *start = memory, *end = start + size;
    char *first = start + (-(uintptr_t)start & (LARGEST_PAGE - 1));
    size_t whole = end > first ? (size_t)(end - first) & -LARGEST_PAGE : 0;
    if (!whole || ear_syscall(SYS_madvise, (long)first, (long)whole, MADV_DONTNEED, 0, 0) != 0)
        whole = 0;
    for (char *byte = start; (byte += byte == first ? whole : 0) < end; byte++)
        *byte = 0;
}

void *ear_map_once(void *_Atomic *place, size_t size)
{
    void *none = NULL;
    void *pages = atomic_load(place) ? NULL : ear_map(size);
    if (pages && !atomic_compare_exchange_strong(place, &none, pages))
        ear_unmap(pages, size);
    return atomic_load(place);
}

void *ear_allocate(size_t size)
{
    size = (size + 15) & ~(size_t)15;
    if (size > SLAB_SIZE / 4)
        return ear_map(size);
    for (;;) {
        struct slab *slab = atomic_load(&current_slab);
        size_t start = slab ? atomic_fetch_add(&slab->used, size) : SLAB_SIZE;
        if (start + size <= SLAB_SIZE)
            return slab->bytes + start;
        struct slab *fresh = ear_map(sizeof *fresh);
        if (!fresh)
            return NULL;
        if (!atomic_compare_exchange_strong(&current_slab, &slab, fresh))
            ear_unmap(fresh, sizeof *fresh);
    }
}

const char *ear_copy_text(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    char *copy = ear_allocate(length + 1);
    for (size_t index = 0; copy && index < length; index++)
        copy[index] = text[index];
    return copy ? copy : "";
}
