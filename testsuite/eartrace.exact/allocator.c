/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An allocator that carves large blocks from one mapping of 32 MiB, and never frees them. */
#include <stdlib.h>
#include <sys/mman.h>

enum { POOL = 32 << 20, LARGE = 1 << 20 };

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): glibc's
void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
    static char *next;
    if (size < LARGE)
        return __libc_malloc(size);
    if (!next)
        next = mmap(NULL, POOL, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    next += 2 * size;
    return next;
}
