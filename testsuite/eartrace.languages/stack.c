/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each variable on the stack is stored to by `fill` a known number of times. */
#include <stdio.h>

#include "testsuite/bench/bench.h"

OPAQUE void fill(long *cells, int count)
{
    for (int index = 0; index < count; index++)
        cells[index] = index;
}

OPAQUE void leaves_its_loops_to_others(void)
{
    long buffer[100];
    fill(buffer, 100);
}

OPAQUE void has_scalars(long given, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        long first;
        fill(&first, 1);
    }
    for (int round = 0; round < rounds; round++) {
        long second;
        fill(&second, 1);
        fill(&given, 1);
    }
}

OPAQUE void grows(int count)
{
    long fixed_length[count];
    fill(fixed_length, count);
    for (int length = 1; length <= count; length++) {
        long growing[length];
        fill(growing, length);
    }
}

/* Far too many calls for each to be announced, between calls that use the same room. */
OPAQUE void brief(void)
{
    long left[40];
    fill(left, 2);
}

OPAQUE void as_brief(void)
{
    long right[40];
    fill(right, 1);
}

OPAQUE void has_scopes(void)
{
    {
        long large[200];
        fill(large, 200);
    }
    {
        long lesser[100];
        fill(lesser, 100);
    }
}

OPAQUE long in_team(int count)
{
    long own[count];
    double total = 0;
#pragma omp parallel num_threads(2) private(own) reduction(+ : total)
    {
        fill(own, count);
        total += (double)own[count - 1];
    }
    long bins[50] = {0};
#pragma omp parallel num_threads(2) reduction(+ : bins)
    fill(bins, 50);
    return (long)total + bins[7];
}

int main(void)
{
    leaves_its_loops_to_others();
    has_scalars(0, 7);
    grows(10);
    has_scopes();
    printf("%ld\n", in_team(30));
    for (int round = 0; round < 5000; round++) {
        brief();
        as_brief();
    }
}
