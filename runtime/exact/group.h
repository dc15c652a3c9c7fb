/* SPDX-License-Identifier: MIT */
/* Sixteen ways of a cache set at once, in AVX2 or SSE2 if this compilation may use them, else in
   GCC's portable vectors. */
#ifndef EAR_EXACT_GROUP_H
#define EAR_EXACT_GROUP_H

#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "runtime/exact/model.h"

#ifdef __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

typedef int32_t lanes __attribute__((vector_size(4 * LANES), may_alias));

static inline lanes spread(int32_t value)
{
    return (lanes){0} + value;
}

/* A bit for each lane. */
static inline unsigned lanes_equal(lanes a, lanes b)
{
#if LANES == 8
    return (unsigned)_mm256_movemask_ps((__m256)(a == b));
#elif defined __SSE2__
    return (unsigned)_mm_movemask_ps((__m128)(a == b));
#else
    lanes bits = (a == b) & (lanes){1, 2, 4, 8};
    bits |= (lanes){bits[2], bits[3], bits[0], bits[1]};
    return (unsigned)(bits[0] | bits[1]);
#endif
}

static inline lanes lanes_min(lanes a, lanes b)
{
#if LANES == 8
    return (lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

/* The least value, in every lane. */
static inline lanes lanes_least(lanes all)
{
#if LANES == 8
    all = lanes_min(all, (lanes)_mm256_permute2x128_si256((__m256i)all, (__m256i)all, 1));
    all = lanes_min(all, (lanes)_mm256_shuffle_epi32((__m256i)all, 0x4e));
    return lanes_min(all, (lanes)_mm256_shuffle_epi32((__m256i)all, 0xb1));
#else
    all = lanes_min(all, (lanes){all[2], all[3], all[0], all[1]});
    return lanes_min(all, (lanes){all[1], all[0], all[3], all[2]});
#endif
}

/* Where `moving` is set, the lane below; below the first is the last of `before`. */
static inline lanes lanes_push(lanes before, lanes own, lanes moving)
{
#if LANES == 8
    __m256i middle = _mm256_permute2x128_si256((__m256i)before, (__m256i)own, 0x21);
    return (lanes)_mm256_blendv_ps(
        (__m256)own, (__m256)_mm256_alignr_epi8((__m256i)own, middle, 12), (__m256)moving);
#else
#ifdef __SSE2__
    lanes moved = (lanes)(_mm_srli_si128((__m128i)before, 12) | _mm_slli_si128((__m128i)own, 4));
#else
    lanes moved = {before[3], own[0], own[1], own[2]};
#endif
    return own ^ ((own ^ moved) & moving);
#endif
}

#define GROUP_VECTORS (EXACT_GROUP / LANES)

/* A bit for each way that holds the value. */
static inline unsigned group_find(const int32_t *group, lanes value)
{
    unsigned found = 0;
#pragma GCC unroll 4
    for (int index = 0; index < GROUP_VECTORS; index++)
        found |= lanes_equal(((const lanes *)group)[index], value) << index * LANES;
    return found;
}

/* A bit for each way with this stamp or a later one. */
static inline unsigned group_since(const int32_t *group, int32_t stamp)
{
    unsigned found = 0;
#pragma GCC unroll 4
    for (int index = 0; index < GROUP_VECTORS; index++) {
        lanes stamps = ((const lanes *)group)[index];
        found |= lanes_equal((stamps >= stamp) & (stamps != INT32_MAX), spread(-1))
                 << index * LANES;
    }
    return found;
}

static inline lanes group_min(const int32_t *group)
{
    lanes least = *(const lanes *)group;
#pragma GCC unroll 4
    for (int index = 1; index < GROUP_VECTORS; index++)
        least = lanes_min(least, ((const lanes *)group)[index]);
    return least;
}

/* As lanes_push, for the ways up to `last`. Returns the vector whose last lane was the group's
   last. */
static inline lanes group_push(int32_t *group, lanes entering, size_t last)
{
    typedef int32_t any_lanes __attribute__((vector_size(sizeof(lanes)), aligned(4), may_alias));
    __extension__ static const int32_t window[2 * EXACT_GROUP] = {[0 ... EXACT_GROUP - 1] = -1};
    const any_lanes *moving = (const any_lanes *)(window + (last ^ (EXACT_GROUP - 1)));
#pragma GCC unroll 4
    for (int index = 0; index < GROUP_VECTORS; index++) {
        lanes old = ((lanes *)group)[index];
        ((lanes *)group)[index] = lanes_push(entering, old, moving[index]);
        entering = old;
    }
    return entering;
}

#endif
