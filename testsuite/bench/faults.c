/* SPDX-License-Identifier: GPL-3.0-or-later */
/* faults PAGES ROUNDS: each thread faults on that many pages of its own, that many times over. */
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE 4096

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    size_t size = strtoul(argv[1], NULL, 10) * PAGE;
    unsigned long rounds = strtoul(argv[2], NULL, 10);
#pragma omp parallel
    {
        char *pages = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            abort();
        madvise(pages, size, MADV_NOHUGEPAGE);
        for (unsigned long round = 0; round < rounds; round++) {
            for (size_t offset = 0; offset < size; offset += PAGE)
                (void)((volatile char *)pages)[offset];
            madvise(pages, size, MADV_DONTNEED);
        }
    }
    return 0;
}
