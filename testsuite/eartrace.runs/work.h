/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Work that every engine counts alike: one store, which is also a page fault, for each page. */
#ifndef TEST_WORK_H
#define TEST_WORK_H

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../bench/bench.h"

#define PAGE ((size_t)4096)

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            perror(#condition);                                                                    \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Defines a function whose stores go to an object called `name`. */
#define DEFINE_WORK(function, name)                                                                \
    OPAQUE void function(size_t count);                                                            \
    OPAQUE void function(size_t count)                                                             \
    {                                                                                              \
        volatile char *name =                                                                      \
            mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);  \
        REQUIRE((name) != MAP_FAILED);                                                             \
        madvise((char *)(name), count *PAGE, MADV_NOHUGEPAGE);                                     \
        for (size_t page = 0; page < count; page++)                                                \
            (name)[page * PAGE] = 1;                                                               \
        munmap((char *)(name), count *PAGE);                                                       \
    }

/* Says that the program has come this far, and stays until its input ends. */
static inline void wait_for_input(void)
{
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF)
        ;
}

#endif
