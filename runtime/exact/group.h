/* SPDX-License-Identifier: MIT */
/* Sixteen ways of a cache set at once, in the widest vectors that this compilation may use. */
#ifndef EAR_EXACT_GROUP_H
#define EAR_EXACT_GROUP_H

#include <immintrin.h>
#include <stdint.h>

#include "runtime/exact/model.h"

#ifdef __AVX2__

#define LANES 8
typedef int32_t lanes __attribute__((vector_size(4 * LANES), may_alias));
#define LANE_NUMBERS ((lanes){0, 1, 2, 3, 4, 5, 6, 7})

static inline unsigned lanes_set(lanes mask)
{
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

/* `own` moved up one lane, with the last of `before` in the first. */
static inline lanes lanes_after(lanes before, lanes own)
{
    __m256i middle = _mm256_permute2x128_si256((__m256i)before, (__m256i)own, 0x21);
    return (lanes)_mm256_alignr_epi8((__m256i)own, middle, 12);
}

static inline lanes lanes_min(lanes a, lanes b)
{
    return (lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

/* The least value, in every lane. */
static inline lanes lanes_least(lanes all)
{
    all = lanes_min(all, (lanes)_mm256_permute2x128_si256((__m256i)all, (__m256i)all, 1));
    all = lanes_min(all, (lanes)_mm256_shuffle_epi32((__m256i)all, 0x4e));
    return lanes_min(all, (lanes)_mm256_shuffle_epi32((__m256i)all, 0xb1));
}

#else

#define LANES 4
typedef int32_t lanes __attribute__((vector_size(4 * LANES), may_alias));
#define LANE_NUMBERS ((lanes){0, 1, 2, 3})

static inline unsigned lanes_set(lanes mask)
{
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

static inline lanes lanes_after(lanes before, lanes own)
{
    return (lanes)(_mm_srli_si128((__m128i)before, 12) | _mm_slli_si128((__m128i)own, 4));
}

static inline lanes lanes_min(lanes a, lanes b)
{
    return b ^ ((a ^ b) & (a < b));
}

static inline lanes lanes_least(lanes all)
{
    all = lanes_min(all, (lanes)_mm_shuffle_epi32((__m128i)all, 0x4e));
    return lanes_min(all, (lanes)_mm_shuffle_epi32((__m128i)all, 0xb1));
}

#endif

#define GROUP_VECTORS (EXACT_GROUP / LANES)
#define FOR_EACH_VECTOR(index)                                                                     \
    _Pragma("GCC unroll 4") for (int(index) = 0; (index) < GROUP_VECTORS; (index)++)

static inline lanes spread(int32_t value)
{
    return (lanes){0} + value;
}

/* A bit for each way that holds the value. */
static inline unsigned group_find(const int32_t *group, lanes value)
{
    unsigned found = 0;
    FOR_EACH_VECTOR(index)
    found |= lanes_set(((const lanes *)group)[index] == value) << index * LANES;
    return found;
}

static inline lanes group_min(const int32_t *group, lanes least)
{
    FOR_EACH_VECTOR(index)
    least = lanes_min(least, ((const lanes *)group)[index]);
    return least;
}

/* Moves ways up by one as far as way `last`, and puts the last lane of `entering` first. Returns
   the vector whose last lane left the group. */
static inline lanes group_push(int32_t *group, lanes entering, int32_t last)
{
    FOR_EACH_VECTOR(index)
    {
        lanes old = ((lanes *)group)[index], stays = LANE_NUMBERS + index * LANES > last;
        ((lanes *)group)[index] = (old & stays) | (lanes_after(entering, old) & ~stays);
        entering = old;
    }
    return entering;
}

#endif
