/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One function for each kind of access to `source` and `target`. */
#include <string.h>

#include "../bench/bench.h"

typedef float floats __attribute__((vector_size(16)));

struct small {
    long words[4];
};

struct large {
    long words[40];
};

struct bits {
    long before;
    unsigned low : 3, high : 5;
};

static _Alignas(64) char source[1024], target[1024];

#define KIND(name, type) static OPAQUE void name(type *to, type *from) // NOLINT
#define COPY(name, type)                                                                           \
    KIND(name, type)                                                                               \
    {                                                                                              \
        *to = *from;                                                                               \
    }

// NOLINTBEGIN(readability-non-const-parameter)
COPY(one_byte, char)
COPY(two_bytes, short)
COPY(eight_bytes, double)
COPY(extended, long double)
COPY(volatile_int, volatile int)
COPY(vector, floats)
COPY(small_aggregate, struct small)
COPY(large_aggregate, struct large)

KIND(bit_field, struct bits)
{
    to->before = from->high;
}

KIND(atomic_copy, int)
{
    __atomic_store_n(to, __atomic_load_n(from, __ATOMIC_ACQUIRE), __ATOMIC_SEQ_CST);
}

KIND(atomic_updates, int)
{
    int seen = __atomic_fetch_add(to, 1, __ATOMIC_RELAXED);
    seen += __atomic_exchange_n(to, 2, __ATOMIC_SEQ_CST);
    seen += __atomic_compare_exchange_n(to, &seen, 3, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    seen += (__atomic_fetch_or(to, 4, __ATOMIC_SEQ_CST) & 4) != 0;
    seen += __atomic_sub_fetch(to, 1, __ATOMIC_SEQ_CST) == 0;
    seen += __sync_bool_compare_and_swap(to, 5, 6);
#pragma omp atomic
    *from += seen;
}
// NOLINTEND(readability-non-const-parameter)

#define BULK(name, call)                                                                           \
    static OPAQUE void name(char *to, const char *from, size_t size)                               \
    {                                                                                              \
        (void)from, call;                                                                          \
    }

BULK(copy_lines, memcpy(to, from, size))
BULK(copy_nothing, memcpy(to, from, size))
BULK(move_across, memmove(to + 60, from, size))
BULK(set_lines, memset(to + 32, 0, size))

int main(void)
{
    void *to = target, *from = source;
    one_byte(to, from);
    two_bytes(to, from);
    eight_bytes(to, from);
    extended(to, from);
    volatile_int(to, from);
    vector(to, from);
    small_aggregate(to, from);
    large_aggregate(to, from);
    bit_field(to, from);
    atomic_copy(to, from);
    atomic_updates(to, from);
    copy_lines(to, from, 1024);
    copy_nothing(to, from, 0);
    move_across(to, from, 8);
    set_lines(to, from, 640);
}
