/* SPDX-License-Identifier: MIT */
/* Manual control of eartrace. The plugin replaces these calls; without it they do nothing. */
#ifndef EARTRACE_H
#define EARTRACE_H

#include <stddef.h>

#ifdef __GNUC__
#define EARTRACE_CALL static __inline__ __attribute__((always_inline, unused))
#else
#define EARTRACE_CALL static inline
#endif

/* Begins a region on this thread. `name` is a string literal with no comma. */
EARTRACE_CALL void eartrace_begin(const char *name)
{
    (void)name;
}

/* Ends the last one that this thread began so, in whichever function that was. */
EARTRACE_CALL void eartrace_end(void) {}

/* Makes these bytes an object of their own, in place of any named block that they overlap. `name`
   is copied; null gives the bytes back to the memory that holds them. */
EARTRACE_CALL void eartrace_name(void *block, size_t size, const char *name)
{
    (void)block;
    (void)size;
    (void)name;
}

#undef EARTRACE_CALL

#endif
