/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A linked list that visits an array of cache lines in random order, and never ends. */
#ifndef BENCH_CYCLE_H
#define BENCH_CYCLE_H

#include "bench.h"

struct link {
    struct link *next;
    char padding[64 - sizeof(struct link *)];
};

/* Sattolo's shuffle, which gives a single cycle. */
static inline struct link *make_cycle(size_t count)
{
    struct link *links = allocate(count, sizeof *links);
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++)
        links[i].next = &links[i];
    for (size_t i = count - 1; i > 0; i--) {
        struct link *other = &links[random_below(&seed, i)];
        struct link *next = other->next;
        other->next = links[i].next;
        links[i].next = next;
    }
    return links;
}

static inline const struct link *follow(const struct link *link, long steps)
{
    for (long i = 0; i < steps; i++)
        link = link->next;
    return link;
}

#endif
