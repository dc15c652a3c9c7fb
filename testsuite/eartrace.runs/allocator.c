/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program's own malloc, built with the plugin. It holds a lock while it runs, and across fork. */
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define ALIGNMENT ((size_t)64)

static _Alignas(ALIGNMENT) char heap[1 << 26];
static size_t used;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static __attribute__((constructor)) void guard_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
void *memalign(size_t alignment, size_t size)
{
    take_lock();
    size_t start = (used + sizeof size + (alignment > ALIGNMENT ? alignment : ALIGNMENT) - 1) &
                   -(alignment > ALIGNMENT ? alignment : ALIGNMENT);
    char *block = size < sizeof heap - start ? heap + start : NULL;
    if (block) {
        memcpy(block - sizeof size, &size, sizeof size);
        used = start + size;
    }
    drop_lock();
    return block;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

void *malloc(size_t size)
{
    return memalign(ALIGNMENT, size);
}

/* No byte is used twice. */
void *calloc(size_t count, size_t size)
{
    return memalign(ALIGNMENT, count * size);
}

void free(void *block)
{
    (void)block;
    take_lock();
    drop_lock();
}

void *realloc(void *old, size_t size)
{
    size_t old_size = 0;
    if (old)
        memcpy(&old_size, (char *)old - sizeof size, sizeof size);
    void *block = memalign(ALIGNMENT, size);
    return block && old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
