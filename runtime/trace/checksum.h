/* SPDX-License-Identifier: MIT */
/* XXH64, as its specification defines it for a little-endian machine. It is here so that a build
   needs no library for it: few clusters have xxHash's header. */
#ifndef EAR_TRACE_CHECKSUM_H
#define EAR_TRACE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

#define EAR_HASH_STRIPE 32
#define EAR_PRIME_1 0x9e3779b185ebca87u
#define EAR_PRIME_2 0xc2b2ae3d27d4eb4fu
#define EAR_PRIME_3 0x165667b19e3779f9u
#define EAR_PRIME_4 0x85ebca77c2b2ae63u
#define EAR_PRIME_5 0x27d4eb2f165667c5u

struct ear_hasher {
    uint64_t seed, size, lanes[4];
};

static inline uint64_t ear_rotate(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

static inline uint64_t ear_hash_word(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    __builtin_memcpy(&word, bytes, size);
    return word;
}

static inline uint64_t ear_hash_round(uint64_t lane, uint64_t word)
{
    return ear_rotate(lane + word * EAR_PRIME_2, 31) * EAR_PRIME_1;
}

static inline struct ear_hasher ear_hash_begin(uint64_t seed)
{
    return (struct ear_hasher){
        seed, 0, {seed + EAR_PRIME_1 + EAR_PRIME_2, seed + EAR_PRIME_2, seed, seed - EAR_PRIME_1}};
}

/* `size` is a multiple of EAR_HASH_STRIPE. */
static inline void ear_hash_add(struct ear_hasher *hasher, const void *bytes, size_t size)
{
    struct ear_hasher local = *hasher;
    for (size_t offset = 0; offset < size; offset += EAR_HASH_STRIPE)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            local.lanes[lane] =
                ear_hash_round(local.lanes[lane],
                               ear_hash_word((const unsigned char *)bytes + offset + 8 * lane, 8));
    local.size += size;
    *hasher = local;
}

/* Takes the last bytes, of any number. */
static inline uint64_t ear_hash_end(struct ear_hasher hasher, const void *bytes, size_t size)
{
    size_t left = size % EAR_HASH_STRIPE;
    ear_hash_add(&hasher, bytes, size - left);
    const uint64_t *lanes = hasher.lanes;
    uint64_t hash = hasher.seed + EAR_PRIME_5;
    if (hasher.size > 0) {
        hash = ear_rotate(lanes[0], 1) + ear_rotate(lanes[1], 7) + ear_rotate(lanes[2], 12) +
               ear_rotate(lanes[3], 18);
        for (size_t lane = 0; lane < 4; lane++)
            hash = (hash ^ ear_hash_round(0, lanes[lane])) * EAR_PRIME_1 + EAR_PRIME_4;
    }
    hash += hasher.size + left;

    const unsigned char *next = (const unsigned char *)bytes + size - left;
    for (; left >= 8; left -= 8, next += 8)
        hash = ear_rotate(hash ^ ear_hash_round(0, ear_hash_word(next, 8)), 27) * EAR_PRIME_1 +
               EAR_PRIME_4;
    for (; left >= 4; left -= 4, next += 4)
        hash =
            ear_rotate(hash ^ ear_hash_word(next, 4) * EAR_PRIME_1, 23) * EAR_PRIME_2 + EAR_PRIME_3;
    for (; left > 0; left--, next++)
        hash = ear_rotate(hash ^ *next * EAR_PRIME_5, 11) * EAR_PRIME_1;
    hash = (hash ^ hash >> 33) * EAR_PRIME_2;
    hash = (hash ^ hash >> 29) * EAR_PRIME_3;
    return hash ^ hash >> 32;
}

static inline uint64_t ear_hash(const void *bytes, size_t size, uint64_t seed)
{
    return ear_hash_end(ear_hash_begin(seed), bytes, size);
}

static inline uint64_t ear_checksum(const void *bytes, size_t size)
{
    return ear_hash(bytes, size, 0);
}

#endif
