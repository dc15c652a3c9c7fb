/* SPDX-License-Identifier: MIT */
/* One lock-free table of things that are made once and kept. Safe in hooks. */
#ifndef EAR_TABLE_H
#define EAR_TABLE_H

#include <stdint.h>

/* `owner` is the address of what the entry belongs to, which keeps the table's users apart. */
struct ear_key {
    const void *owner;
    uint64_t first, second;
};

/* Put this at the start of what is kept. */
struct ear_entry {
    struct ear_entry *next;
    struct ear_key key;
};

struct ear_entry *ear_table_find(struct ear_key key);

/* Threads that race to add one key may both succeed; later finds agree on one of the two. */
void ear_table_add(struct ear_entry *entry);

#endif
