/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pmu faults|regions|nothing: 262,144 first touches by a team, two million regions of
   100 stores, or nothing. */
#include <string.h>
#include <sys/mman.h>

#include "bench.h"

#define PAGE 4096
#define BLOCK ((size_t)64 << 20)

static OPAQUE void touch_fresh_pages(void)
{
    char *block = mmap(NULL, BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(block, BLOCK, MADV_NOHUGEPAGE);
#pragma ear begin("faults")
#pragma omp parallel for
    for (size_t offset = 0; offset < BLOCK; offset += PAGE)
        block[offset] = 1;
#pragma ear end
    munmap(block, BLOCK);
}

static OPAQUE void store(long count)
{
    static volatile long cell;
    for (long index = 0; index < count; index++)
        cell = index;
    (void)cell;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    for (int round = 0; strcmp(mode, "faults") == 0 && round < 16; round++)
        touch_fresh_pages();
    for (long left = strcmp(mode, "regions") == 0 ? 2000000 : 0; left > 0; left--) {
#pragma ear begin("brief")
        store(100);
#pragma ear end
    }
}
