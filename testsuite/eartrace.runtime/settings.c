/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scenarios for the settings and the trace file. */
#include <unistd.h>

#include "scenarios.h"

/* 300 loads and 200 stores. */
void mixed(void)
{
#pragma ear begin("mixed")
    long sum = 0;
    for (int i = 0; i < 300; i++)
        sum += cell;
    touch(200);
#pragma ear end
    printf("%ld\n", sum);
}

void many(void)
{
#pragma ear begin("many")
    touch(100000);
#pragma ear end
}

void outside_regions(void)
{
    touch(10);
}

void no_accesses(void)
{
#pragma ear begin("empty")
#pragma ear end
}

void elsewhere(void)
{
    if (chdir("..") == 0)
        mixed();
}

void until_input_ends(void)
{
    mixed();
    getchar();
}
