/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops that GCC turns into Neon's or SVE's kinds of access. The arrays end at a page that may not
   be read. */
#include <arm_neon.h>
#include <stdio.h>
#include <sys/mman.h>

#define OPAQUE __attribute__((noinline))
enum { LENGTH = 1001, SPAN = 1 << 16 };

OPAQUE void copy(int *restrict to, const int *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] + i;
}

OPAQUE void widen(long *restrict to, const short *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i];
}

OPAQUE void pairs(int *restrict to, const int *restrict from, int count)
{
    for (long i = 0; i < count; i++)
        to[i] = from[2 * i] * from[2 * i + 1];
}

OPAQUE void gather(long *restrict to, const long *restrict from, const int *at, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[at[i]];
}

OPAQUE void scatter(int *restrict to, const int *at, int count)
{
    for (int i = 0; i < count; i++)
        to[at[i]] = i;
}

OPAQUE void interleaved(int *to, const int *from)
{
    vst2q_s32(to, vld2q_s32(from));
}

static OPAQUE void *before_guard(size_t size)
{
    char *pages =
        mmap(NULL, 2 * (size_t)SPAN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + SPAN, SPAN, PROT_NONE);
    return pages + SPAN - size;
}

int main(void)
{
    int *order = before_guard(LENGTH * sizeof(int)), *ints = before_guard(LENGTH * sizeof(int));
    int *two = before_guard(LENGTH * sizeof(int[2]));
    long *longs = before_guard(LENGTH * sizeof(long)), *out = before_guard(LENGTH * sizeof(long));
    short *shorts = before_guard(LENGTH * sizeof(short));
    for (int i = 0; i < LENGTH; i++) {
        order[i] = i * 5 % LENGTH;
        shorts[i] = (short)(two[i] = 3 * i);
    }
#pragma ear begin
    pairs(ints, two, LENGTH);
    copy(two, ints, LENGTH);
    widen(longs, shorts, LENGTH);
    gather(out, longs, order, LENGTH);
    scatter(ints, order, LENGTH);
    interleaved(ints, two);
#pragma ear end
    unsigned long hash = 0;
    for (int i = 0; i < LENGTH; i++)
        hash = hash * 31 + (unsigned long)(out[i] + ints[i] + two[i]);
    printf("%lu\n", hash);
}
