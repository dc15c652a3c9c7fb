/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "objects.h"

#include "../bench/bench.h"

void *allocate_elsewhere(size_t size)
{
    void *block = allocate(size, 1);
    return block;
}

void allocate_into(char **result, size_t size)
{
    *result = malloc(size);
}
