/* SPDX-License-Identifier: GPL-3.0-or-later */
/* walk SEED THREADS */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define ACCESS(type, address, is_store)                                                            \
    ((is_store) ? (void)(*(volatile type *)(address) = (type){0})                                  \
                : (void)*(volatile type *)(address))
// NOLINTEND(bugprone-macro-parentheses)
#define FILL(address, size) memset((void *)(address), 0, size)
#define BARRIER()                                                                                  \
    do {                                                                                           \
        _Pragma("omp barrier")                                                                     \
    } while (0)
#include "walk.h"

int main(int argc, char **argv)
{
    void *arena = mmap((void *)ARENA, ARENA_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (argc != 3 || arena == MAP_FAILED)
        return EXIT_FAILURE;
    uint64_t seed = strtoull(argv[1], NULL, 10);
#pragma omp parallel num_threads(strtol(argv[2], NULL, 10))
    walk(seed * 100 + (uint64_t)omp_get_thread_num());
}
