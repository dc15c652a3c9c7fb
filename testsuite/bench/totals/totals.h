/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each program here makes a known number of accesses inside its one marked region, with any number
   of threads, and prints them as CSV lines of KEY,NAME,ACCESSES. KEY is `object` or `line`, and
   NAME is what `earview report --by KEY` calls the row.

   The counts hold at -O2 -fno-tree-vectorize: every counted load depends on the loop index or on an
   argument of an opaque function, so none can be hoisted or merged. */
#ifndef BENCH_TOTALS_H
#define BENCH_TOTALS_H

#include <string.h>

#include "../bench.h"

static inline void expect_object(const char *name, long accesses)
{
    printf("object,%s,%ld\n", name, accesses);
}

static inline void expect_line_in(const char *path, int line, long accesses)
{
    const char *slash = strrchr(path, '/');
    printf("line,%s:%d,%ld\n", slash ? slash + 1 : path, line, accesses);
}

#define expect_line(line, accesses) expect_line_in(__FILE__, line, accesses)

#endif
