/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Seeded accesses of every shape. walk.c makes them; reference.c only follows them. Each defines
   ACCESS(type, address, is_store), FILL(address, size) and BARRIER(). The state stays in registers,
   so that there are no other accesses. */
#ifndef WALK_H
#define WALK_H

#include <stddef.h>
#include <stdint.h>

#define ARENA ((uintptr_t)0x200000000000)
#define ARENA_SIZE ((size_t)8 << 20)
#define MARGIN (ARENA_SIZE / 4)
#define PHASES 120
#define PHASES_PER_EPOCH 10

typedef uint16_t half __attribute__((aligned(1)));
typedef uint32_t word __attribute__((aligned(1)));
typedef uint64_t quad __attribute__((aligned(1)));
typedef uint32_t vector __attribute__((vector_size(16), aligned(1)));

#define LOAD(type, address) ACCESS(type, address, 0)
#define STORE(type, address) ACCESS(type, address, 1)
#define DRAW(bound) ((seed = seed * 6364136223846793005u + 1442695040888963407u) >> 33) % (bound)
#define OPAQUE static __attribute__((noinline))

static inline uintptr_t place(uint64_t draw)
{
    uint64_t spread = (uint64_t)4096 << draw % 11, alignment = draw / 11 % 4 ? 16 : 1;
    return ARENA + MARGIN + draw / 44 % spread / alignment * alignment;
}

static inline uintptr_t step(uint64_t draw)
{
    uint64_t size = draw % 4 ? (uint64_t)1 << draw / 4 % 7 : draw % 8 ? draw / 8 % 50 : 4096;
    return draw / 1024 % 4 ? size : -size;
}

OPAQUE void scatter(uint64_t seed)
{
    uintptr_t base = place(DRAW(UINT32_MAX));
    uint64_t spread = (uint64_t)256 << DRAW(13);
    for (uint64_t left = DRAW(600); left > 0; left--) {
        LOAD(uint8_t, base + DRAW(spread));
        LOAD(quad, base + DRAW(spread) / 8 * 8);
        if (DRAW(2))
            STORE(word, base + DRAW(spread));
        else
            LOAD(half, base + DRAW(spread));
        LOAD(vector, base + DRAW(spread));
    }
}

OPAQUE void triad(uintptr_t a, uintptr_t b, uintptr_t a_step, uintptr_t b_step, uint64_t turns)
{
    for (uint64_t turn = 0; turn < turns; turn++) {
        LOAD(quad, a + turn * a_step);
        LOAD(word, b + turn * b_step);
        STORE(quad, a + turn * a_step);
    }
}

/* With a gap of a page, its streams fight for one set. */
OPAQUE void stencil(uintptr_t a, uintptr_t a_step, uintptr_t gap, uint64_t turns)
{
    for (uint64_t turn = 0; turn < turns; turn++) {
        LOAD(quad, a + turn * a_step);
        LOAD(quad, a + turn * a_step + gap);
        LOAD(vector, a + turn * a_step + 2 * gap);
        LOAD(word, a + turn * a_step + 3 * gap);
        LOAD(uint8_t, a + turn * a_step + 4 * gap);
        LOAD(quad, a + turn * a_step + 5 * gap);
        LOAD(half, a + turn * a_step + 6 * gap);
        LOAD(quad, a + turn * a_step + 7 * gap);
        STORE(word, a + turn * a_step + 8 * gap);
        STORE(vector, a + 9 * gap);
        LOAD(word, a + 9 * gap + 8);
        LOAD(quad, a + 9 * gap + 16);
    }
}

OPAQUE void copy_one(uintptr_t from, uintptr_t to)
{
    LOAD(word, from);
    STORE(half, to);
}

/* Its index wraps, which a sweep's must not. */
OPAQUE void ring(uintptr_t a, uint8_t index, uint64_t turns)
{
    for (uint64_t turn = 0; turn < turns; turn++, index += 3)
        LOAD(quad, a + (uintptr_t)index * 8);
}

OPAQUE void walk(uint64_t seed)
{
    for (int phase = 1; phase <= PHASES; phase++) {
        uintptr_t a = place(DRAW(UINT32_MAX)), b = place(DRAW(UINT32_MAX));
        uintptr_t a_step = step(DRAW(UINT32_MAX)), b_step = step(DRAW(UINT32_MAX));
        uint64_t turns = DRAW(480), kind = DRAW(8);
        if (kind < 2)
            scatter(DRAW(UINT32_MAX));
        else if (kind < 4)
            triad(a, b, a_step, b_step, turns);
        else if (kind < 6)
            stencil(a, a_step, DRAW(3) ? DRAW(9000) : 4096, turns);
        else if (kind < 7)
            for (uint64_t turn = 0; turn < turns; turn++)
                copy_one(a + turn * a_step, b + turn * b_step);
        else
            ring(a, (uint8_t)b, turns);
        FILL(b, DRAW(4) ? DRAW(100) : DRAW(20000));
        if (phase % PHASES_PER_EPOCH == 0)
            BARRIER();
    }
}

#endif
