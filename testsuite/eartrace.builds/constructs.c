/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each construct reads every element of its own array once. */
#include <stdio.h>

enum { LENGTH = 1024 };

static volatile int on_device[LENGTH], in_teams[LENGTH], in_clone[LENGTH];
static int in_lanes[LENGTH];

#pragma omp declare simd notinbranch
static __attribute__((noinline)) int element(int index)
{
    return in_clone[index];
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < LENGTH; i++)
        on_device[i] = in_teams[i] = in_clone[i] = in_lanes[i] = i * argc;

    int sum = 0;
#pragma ear begin("work")
#pragma omp target map(tofrom : sum)
    for (int i = 0; i < LENGTH; i++)
        sum += on_device[i];
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
    for (int i = 0; i < LENGTH; i++)
        sum += in_teams[i];
#pragma omp simd reduction(+ : sum) simdlen(4)
    for (int i = 0; i < LENGTH; i++)
        sum += in_lanes[i];
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < LENGTH; i++)
        sum += element(i);
#pragma ear end
    printf("%d\n", sum);
}
