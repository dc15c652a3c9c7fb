/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program of cases runs the one that its argument names. */
#ifndef CASES_H
#define CASES_H

#include <string.h>

#include "../../examples/findings/example.h"

struct test_case {
    const char *name;
    double (*run)(void);
};
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }

static inline int run_case(const struct test_case *cases, size_t count, int argc, char **argv)
{
    double start = omp_get_wtime();
    for (size_t index = 0; index < count; index++) {
        if (argc < 2)
            puts(cases[index].name);
        else if (strcmp(argv[1], cases[index].name) == 0)
            return finish(start, cases[index].run());
    }
    return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static inline double *filled(size_t count)
{
    double *values = allocate(count * sizeof *values);
#pragma omp parallel for
    for (size_t index = 0; index < count; index++)
        values[index] = (double)(index % 7);
    return values;
}

#endif
