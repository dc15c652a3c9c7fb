/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For programs that run the one scenario that their argument names. */
#ifndef TEST_SCENARIOS_H
#define TEST_SCENARIOS_H

#include <dlfcn.h>

#include "../bench/bench.h"

/* A scenario is a function `void NAME(void)`, found by name: link with -rdynamic. */
int main(int argc, char **argv) // NOLINT(misc-definitions-in-headers)
{
    void (*scenario)(void) = argc == 2 ? (void (*)(void))dlsym(RTLD_DEFAULT, argv[1]) : NULL;
    if (!scenario) {
        fputs("no such scenario\n", stderr);
        return EXIT_FAILURE;
    }
    scenario();
}

static volatile long cell;

/* Makes exactly `count` stores to `cell`. */
static OPAQUE void touch(long count)
{
    for (long i = 0; i < count; i++)
        cell = i;
}

#endif
