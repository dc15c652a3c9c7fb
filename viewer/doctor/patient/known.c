/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The program of earview doctor --self-test. known PAGES ROUNDS stores once to each of PAGES fresh
   pages, and then loads from each of them ROUNDS times. */
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE_WORDS (4096 / sizeof(long))

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    size_t count = strtoul(argv[1], NULL, 10), rounds = strtoul(argv[2], NULL, 10);
    size_t size = count * PAGE_WORDS * sizeof(long);
    volatile long *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return EXIT_FAILURE;
    madvise((void *)pages, size, MADV_NOHUGEPAGE);

    size_t sum = 0;
#pragma ear begin
    for (size_t page = 0; page < count; page++)
        pages[page * PAGE_WORDS] = 1;
    for (size_t round = 0; round < rounds; round++)
        for (size_t page = 0; page < count; page++)
            sum += (size_t)pages[page * PAGE_WORDS];
#pragma ear end
    return sum == count * rounds ? EXIT_SUCCESS : EXIT_FAILURE;
}
