/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the examples share. Each is slow as it stands, and fixed when built with -DFIXED. Both print
   the same result, and the time of the part that the fix is about. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* -DSHORTEN=20 makes fewer repeats, as suits EAR_ENGINE=exact. */
#ifndef SHORTEN
#define SHORTEN 1
#endif
#define REPEATS(count) ((count) / SHORTEN > 3 ? (count) / SHORTEN : 3)

/* Aligned for huge pages, and not touched yet. */
static inline void *allocate(size_t bytes)
{
    void *block = NULL;
    if (posix_memalign(&block, 2 * MIB, bytes) != 0) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* Bytes that the last-level cache is too small for: this machine's, or one of -DCACHE_MIB=N. */
static inline size_t beyond_cache(void)
{
#ifdef CACHE_MIB
    return 3 * CACHE_MIB * MIB;
#else
    char kib[32] = "";
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "r");
    size_t wanted = file && fgets(kib, sizeof kib, file) ? strtoul(kib, NULL, 10) / 1024 * 3 : 0;
    if (file)
        fclose(file);
    return (wanted > 128 ? wanted : 128) * MIB;
#endif
}

/* The same for the same number, with no pattern between numbers. */
static inline uint32_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15u;
    return (uint32_t)((number ^ number >> 31) * 0xd6e8feb86659fd93u >> 32);
}

/* Makes the compiler keep the accesses before it, as a call into another file would. */
static inline void keep_accesses(void)
{
    __asm__ volatile("" ::: "memory");
}

static inline int finish(double start, double result)
{
    printf("result %.10g\nseconds %.4f\n", result, omp_get_wtime() - start);
    return EXIT_SUCCESS;
}

#endif
