/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lanes FEATURE: vector accesses to `page`, which has an unreadable page on either side. Every lane
   that lies in one of those is masked off. Prints the results. */
#include <immintrin.h>
#include <string.h>
#include <sys/mman.h>

#include "../bench/bench.h"

enum { PAGE = 4096, INTS = PAGE / sizeof(int), LENGTH = 64 };

#define AVX2 static OPAQUE __attribute__((target("avx2,tune=skylake")))
#define AVX512 static OPAQUE __attribute__((target("avx512f")))

static int wanted[LENGTH], picks[LENGTH], out[LENGTH];

AVX2 void plain_loop(int *restrict page)
{
#pragma GCC unroll 1
    for (int i = 0; i < LENGTH; i++)
        page[i] += i;
}

AVX2 void masked_loop(int *restrict page)
{
    for (int i = 0; i < LENGTH; i++)
        if (wanted[i])
            page[i] += i;
}

AVX2 void gather_loop(const int *restrict page)
{
    for (int i = 0; i < LENGTH; i++)
        out[i] += page[picks[i]];
}

AVX2 void masked_tail(int *page)
{
    __m256i mask = _mm256_setr_epi32(-1, -1, -1, 1, 0, 0, 0, 0);
    _mm256_maskstore_epi32(page, mask, _mm256_slli_epi32(_mm256_maskload_epi32(page, mask), 1));
}

AVX2 void masked_head(const int *page)
{
    __m256i mask = _mm256_setr_epi32(0, 0, 0, 0, 0, -1, -1, -1);
    _mm256_storeu_si256((__m256i *)out, _mm256_maskload_epi32(page, mask));
}

AVX2 void masked_gather(const int *page)
{
    __m256i indices = _mm256_setr_epi32(-INTS, -9, 3, INTS, 0, INTS, 40, -INTS);
    __m256i mask = _mm256_setr_epi32(0, -1, -1, 0, -1, 0, -1, 0);
    _mm256_storeu_si256((__m256i *)out + 1,
                        _mm256_mask_i32gather_epi32(indices, page, indices, mask, 4));
}

/* The index vector has more lanes than the result. */
AVX2 void narrow_gather(const int *page)
{
    __m128i indices = _mm_setr_epi32(1, 2, INTS, INTS);
    _mm_storeu_si128((__m128i *)out + 4, _mm_i32gather_epi64((const long long *)page, indices, 4));
}

AVX512 void wide_masked(int *page)
{
    _mm512_mask_storeu_epi32(page, 7, _mm512_slli_epi32(_mm512_maskz_loadu_epi32(7, page), 1));
}

AVX512 void wide_scatter(int *page)
{
    __m512i indices = _mm512_mask_set1_epi32(_mm512_set1_epi32(INTS), 0x111, 5);
    __m512i values = _mm512_mask_i32gather_epi32(indices, 0x111, indices, page, 4);
    _mm512_mask_i32scatter_epi32(page, 0x11, indices, _mm512_slli_epi32(values, 1), 4);
}

int main(int argc, char **argv)
{
    int *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *page = pages + INTS;
    if (argc != 2 || mprotect(page, PAGE, PROT_READ | PROT_WRITE) != 0)
        return EXIT_FAILURE;
    for (int i = 0; i < INTS; i++)
        page[i] = i;
    for (int i = 0; i < LENGTH; i++) {
        wanted[i] = i < 20;
        picks[i] = i * 37 % INTS;
    }

#pragma ear begin
    if (strcmp(argv[1], "avx2") == 0) {
        plain_loop(page);
        masked_loop(page + INTS - 20);
        masked_tail(page + INTS - 3);
        masked_head(page - 5);
        masked_gather(page + 16);
        narrow_gather(page + 16);
        gather_loop(page);
    } else {
        wide_masked(page + INTS - 3);
        wide_scatter(page);
    }
#pragma ear end

    unsigned long hash = 0;
    for (int i = 0; i < INTS; i++)
        hash = hash * 31 + (unsigned)(page[i] + out[i % LENGTH]);
    printf("%lu\n", hash);
}
