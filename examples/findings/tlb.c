/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Look-ups in a table with far more pages than the TLB holds. Fixed, it lies on huge pages. */
#include "example.h"

#include <sys/mman.h>

#define ENTRIES ((size_t)1 << 26)
#define LOOKUPS REPEATS(3000000)
#define CHAINS 64

int main(void)
{
    uint32_t *table = allocate(ENTRIES * sizeof *table);
#ifdef FIXED
    madvise(table, ENTRIES * sizeof *table, MADV_HUGEPAGE);
#else
    /* Some kernels give huge pages unasked. */
    madvise(table, ENTRIES * sizeof *table, MADV_NOHUGEPAGE);
#endif
#pragma omp parallel for
    for (size_t entry = 0; entry < ENTRIES; entry++)
        table[entry] = scramble(entry);

    double start = omp_get_wtime(), sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (uint32_t chain = 0; chain < CHAINS; chain++) {
        uint32_t key = chain;
        for (uint32_t lookup = 0; lookup < LOOKUPS / CHAINS; lookup++)
            key = table[(key + lookup) % ENTRIES];
        sum += key;
    }
    return finish(start, sum);
}
