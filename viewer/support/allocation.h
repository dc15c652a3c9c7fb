/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Allocation that cannot fail: out of memory, the program says so and exits with 2. The names are
   libiberty's, which few clusters have. Where it is linked, it calls these too. */
#ifndef EARVIEW_SUPPORT_ALLOCATION_H
#define EARVIEW_SUPPORT_ALLOCATION_H

#include <stdarg.h>
#include <stdio.h>

#ifndef LIBIBERTY_H
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define XNEW(type) ((type *)xmalloc(sizeof(type)))
#define XCNEW(type) ((type *)xcalloc(1, sizeof(type)))
#define XNEWVEC(type, count) ((type *)xmalloc(sizeof(type) * (count)))
#define XCNEWVEC(type, count) ((type *)xcalloc(count, sizeof(type)))

#define ALLOCATES __attribute__((returns_nonnull))

_Noreturn void xmalloc_failed(size_t size);
ALLOCATES __attribute__((malloc)) void *xmalloc(size_t size);
ALLOCATES __attribute__((malloc)) void *xcalloc(size_t count, size_t size);
ALLOCATES void *xrealloc(void *block, size_t size);

/* A block of `size` bytes: `copied` of them from `bytes`, and then zeros. */
ALLOCATES void *xmemdup(const void *bytes, size_t copied, size_t size);

ALLOCATES char *xstrdup(const char *text);
ALLOCATES char *xstrndup(const char *text, size_t most);
ALLOCATES __attribute__((format(printf, 1, 2))) char *xasprintf(const char *format, ...);
ALLOCATES __attribute__((format(printf, 1, 0))) char *xvasprintf(const char *format,
                                                                 va_list arguments);

/* Join the texts up to the first NULL. reconcat then frees `old`, which may be one of them. */
ALLOCATES __attribute__((sentinel)) char *concat(const char *first, ...);
ALLOCATES __attribute__((sentinel)) char *reconcat(char *old, const char *first, ...);

/* What follows the last slash. */
const char *lbasename(const char *path);
#endif

#endif
