/* SPDX-License-Identifier: GPL-3.0-or-later */
/* latency KIB: chases pointers through an array `links` of that size, in a marked region, and
   prints the true cost of a load in time-stamp counter ticks. */
#include <x86intrin.h>

#include "cycle.h"

enum { BATCH = 1 << 17 };
static const double SECONDS = 0.4;

int main(int argc, char **argv)
{
    size_t kib = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (kib == 0) {
        fputs("usage: latency KIB\n", stderr);
        return EXIT_FAILURE;
    }
    struct link *links = make_cycle(kib * 1024 / sizeof *links);
    const struct link *link = follow(links, BATCH);
    long loads = 0;
    double deadline = omp_get_wtime() + SECONDS;
    uint64_t start = __rdtsc();

#pragma ear begin("chase")
    do {
        link = follow(link, BATCH);
        loads += BATCH;
    } while (omp_get_wtime() < deadline);
#pragma ear end

    printf("%.2f\n", (double)(__rdtsc() - start) / (double)loads);
    /* Using the last link keeps the chase alive. */
    int status = link->next ? EXIT_SUCCESS : EXIT_FAILURE;
    free(links);
    return status;
}
