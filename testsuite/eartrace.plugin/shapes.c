/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Control flow of many shapes. Prints each function's name, how often it read `cells`, and a hash
   of what it computed. */
#include <setjmp.h>

#include "../bench/bench.h"

enum { CELLS = 64, ROUNDS = 40 };

static volatile unsigned cells[CELLS];
static unsigned long reads, hash;

#define READ(index) (reads++, hash = hash * 31 + cells[(unsigned)(index) % CELLS])
#define SHAPE(name) static OPAQUE void name(int n)

SHAPE(no_loop)
{
    READ(n);
    if (n & 1)
        READ(n + 1);
}

SHAPE(around_loops)
{
    READ(0);
    for (int i = 0; i < n; i++)
        READ(i);
    READ(1);
    do
        READ(n);
    while (--n > 0);
    READ(2);
}

SHAPE(several_exits)
{
    for (int i = 0; i < n; i++) {
        if (READ(i) % 29 == 0)
            break;
        if (hash % 3 == 0)
            continue;
        if (READ(i + 1) % 31 == 0)
            return;
    }
    READ(n);
}

SHAPE(data_dependent)
{
    while (READ(n++) % 16 != 0)
        ;
}

SHAPE(triangle)
{
    for (int i = 0; i < n; i++) {
        READ(i);
        for (int j = i; j < n; j += 3)
            for (int k = j % 4; k > 0; k--)
                if (READ(j + k) % 211 == 0)
                    goto out;
    }
out:
    READ(n);
}

SHAPE(irreducible)
{
    if (n & 1)
        goto middle;
    while (n-- > 0) {
        READ(n);
    middle:
        READ(n + 7);
    }
}

SHAPE(with_switch)
{
    for (int i = 0; i < n; i++)
        switch (READ(i) % 7) {
        case 0:
            READ(1);
            __attribute__((fallthrough));
        case 1:
            READ(2);
            break;
        case 2:
            continue;
        case 3:
            i += 2;
            break;
        case 4:
            for (int j = 0; j < i % 5; j++)
                READ(j);
            break;
        default:
            hash++;
        }
}

SHAPE(recursive)
{
    READ(n);
    if (n > 2) {
        recursive(n / 2);
        recursive(n / 3);
    }
}

SHAPE(with_stack_array)
{
    for (int i = 1; i < n; i++) {
        volatile unsigned long scratch[i];
        scratch[i - 1] = READ(i);
        hash += scratch[i - 1];
    }
}

static jmp_buf landing;

static OPAQUE void jump_back(void)
{
    longjmp(landing, 1);
}

SHAPE(with_setjmp)
{
    for (volatile int i = 0; i < n; i++)
        if (setjmp(landing) == 0 && READ(i) % 2)
            jump_back();
}

SHAPE(computed_goto)
{
    static const void *const steps[] = {&&even, &&odd, &&done};
even:
    READ(n);
odd:
    READ(n + 1);
    goto *steps[n-- > 0 ? hash % 2 : 2];
done:;
}

SHAPE(asm_label)
{
#pragma GCC unroll 1
    while (READ(n++) % 8 != 0)
        __asm__ volatile("defined_once:");
}

SHAPE(asm_goto)
{
    for (int i = 0; i < n; i++) {
#ifdef __aarch64__
        __asm__ goto("tbnz %w0, 0, %l1" : : "r"(i) : : skip);
#else
        __asm__ goto("test $1, %0; jnz %l1" : : "r"(i) : "cc" : skip);
#endif
        READ(i);
    skip:
        READ(i + 1);
    }
}

static void run(const char *name, void (*shape)(int))
{
    reads = hash = 0;
    for (int n = 0; n < ROUNDS; n++)
        shape(n);
    printf("%s %lu %lu\n", name, reads, hash);
}

#define RUN(shape) run(#shape, shape)

int main(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < CELLS; i++)
        cells[i] = next_random(&seed);
    RUN(no_loop);
    RUN(around_loops);
    RUN(several_exits);
    RUN(data_dependent);
    RUN(triangle);
    RUN(irreducible);
    RUN(with_switch);
    RUN(recursive);
    RUN(with_stack_array);
    RUN(with_setjmp);
    RUN(computed_goto);
    RUN(asm_label);
    RUN(asm_goto);
}
