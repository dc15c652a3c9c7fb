/* SPDX-License-Identifier: MIT */
/* The runtime's own memory, kept out of the program's heap. Lock-free, and safe in hooks. When
   there is none to be had, these stop the run and return null. */
#ifndef EAR_MEMORY_H
#define EAR_MEMORY_H

#include <stdatomic.h>
#include <stddef.h>

/* Zeroed pages, which cost nothing until they are touched. */
void *ear_map(size_t size);
void ear_unmap(void *pages, size_t size);

/* Zeroes memory that began zeroed, without touching its whole pages. */
void ear_clear(void *memory, size_t size);

/* Maps pages there unless some thread has, and returns them. */
void *ear_map_once(void *_Atomic *place, size_t size);

/* Zeroed, and never freed. */
void *ear_allocate(size_t size);

/* Returns "" in place of null. */
const char *ear_copy_text(const char *text);

/* Puts `node` first in a list that other threads may be reading or adding to. */
#define EAR_PUSH(head, node)                                                                       \
    for ((node)->next = atomic_load(head);                                                         \
         !atomic_compare_exchange_weak(head, &(node)->next, node);)

#endif
