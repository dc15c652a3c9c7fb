/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/allocation.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORTH_HUGE_PAGES ((size_t)2 << 20)

void xmalloc_failed(size_t size)
{
    errx(2, "out of memory allocating %zu bytes", size);
}

/* Large tables are filled at once and then jumped about in: huge pages save faults and misses. */
static void *checked(void *block, size_t size)
{
    if (!block)
        xmalloc_failed(size);
    if (size >= WORTH_HUGE_PAGES) {
        size_t skipped = (uintptr_t)block % (size_t)getpagesize();
        madvise((char *)block - skipped, skipped + malloc_usable_size(block), MADV_HUGEPAGE);
    }
    return block;
}

void *xmalloc(size_t size)
{
    return xrealloc(NULL, size);
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *xrealloc(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1), size);
}

void *xmemdup(const void *bytes, size_t copied, size_t size)
{
    return copied ? memcpy(xcalloc(1, size), bytes, copied) : xcalloc(1, size);
}

char *xstrdup(const char *text)
{
    return checked(strdup(text), strlen(text));
}

char *xstrndup(const char *text, size_t most)
{
    return checked(strndup(text, most), strnlen(text, most));
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        xmalloc_failed(strlen(format));
    return text;
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

static char *join(const char *first, va_list rest)
{
    va_list again;
    va_copy(again, rest);
    size_t size = 1;
    for (const char *part = first; part; part = va_arg(again, const char *))
        size += strlen(part);
    va_end(again);

    char *text = xmalloc(size), *end = text;
    for (const char *part = first; part; part = va_arg(rest, const char *))
        end = stpcpy(end, part);
    *end = '\0';
    return text;
}

char *concat(const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    char *text = join(first, rest);
    va_end(rest);
    return text;
}

char *reconcat(char *old, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    char *text = join(first, rest);
    va_end(rest);
    free(old);
    return text;
}

const char *lbasename(const char *path)
{
    return basename(path);
}
