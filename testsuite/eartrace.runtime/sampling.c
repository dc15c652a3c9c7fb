/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scenarios whose samples are known. Those for totals print each object's true count. */
#include <sched.h>

#include "../bench/cycle.h"
#include "scenarios.h"

enum { LENGTH = 4096 };

static volatile short shorts[2][8];

/* Each of two threads stores to its row of `shorts`, and loads it after a barrier. */
void fields(void)
{
    int core = sched_getcpu();
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET((size_t)core, &cores);
    printf("%ld %d\n", (long)shorts, core);
#pragma omp parallel num_threads(2) firstprivate(cores)
    {
        sched_setaffinity(0, sizeof cores, &cores);
        volatile short *row = shorts[omp_get_thread_num()];
#pragma ear begin("fields")
        for (short i = 0; i < 8; i++)
            row[i] = i;
#pragma omp barrier
        for (int i = 0; i < 8; i++)
            (void)row[i];
#pragma ear end
    }
}

static OPAQUE const struct link *chase(const struct link *link)
{
    return follow(link, 400000);
}

void latency(void)
{
    struct link *near = make_cycle((16 << 10) / sizeof *near);
    struct link *far = make_cycle((256 << 20) / sizeof *far);
#pragma ear begin
    chase(near);
    chase(far);
#pragma ear end
    free(near);
    free(far);
}

static volatile int first[LENGTH], second[LENGTH];

static OPAQUE void read_one(const volatile int *cells, long index)
{
    (void)cells[index % LENGTH];
}

static OPAQUE void read_run(const volatile int *cells, long length)
{
    for (long i = 0; i < length; i++)
        (void)cells[i % LENGTH];
}

static void expect(long in_first, long in_second)
{
    printf("first %ld second %ld\n", in_first, in_second);
}

/* Its period divides the sampling period, so a fixed stride would see only one of the objects. */
void periodic(void)
{
#pragma ear begin
    for (long i = 0; i < 8000000; i++)
        read_one(i % 100 < 25 ? first : second, i);
#pragma ear end
    expect(2000000, 6000000);
}

void giant_row(void)
{
#pragma ear begin
#pragma omp parallel for num_threads(2)
    for (long row = 0; row <= 1000000; row++)
        read_run(row == 1234 ? first : second, row == 1234 ? 3000000 : 3);
#pragma ear end
    expect(3000000, 3000000);
}

void huge_outer(void)
{
#pragma ear begin
    for (int outer = 0; outer < 3; outer++)
        for (long i = 0; i < 2000000; i++)
            (void)(i < 1500000 ? first : second)[i % LENGTH];
#pragma ear end
    expect(4500000, 1500000);
}

void triangular(void)
{
#pragma ear begin
#pragma omp parallel for schedule(dynamic) num_threads(3)
    for (int i = 0; i < LENGTH; i++)
        for (int j = 0; j < i; j++)
            (void)(i < LENGTH / 2 ? first : second)[j];
#pragma ear end
    expect(2048L * 2047 / 2, 4096L * 4095 / 2 - 2048L * 2047 / 2);
}

static OPAQUE void descend(int depth)
{
    (void)(depth == 0 ? first : second)[depth];
    if (depth > 0) {
        descend(depth - 1);
        descend(depth - 1);
    }
}

void recursion(void)
{
#pragma ear begin
    descend(22);
#pragma ear end
    expect(1 << 22, (1 << 22) - 1);
}

void tiny_regions(void)
{
    for (long i = 0; i < 1000000; i++) {
        read_run(second, 5);
#pragma ear begin
        (void)first[0];
        read_run(second, 2);
#pragma ear end
    }
    expect(1000000, 2000000);
}

/* Few turns, but far too many accesses for one burst. */
void long_turns(void)
{
#pragma ear begin
    for (int round = 0; round < 100; round++)
        for (int turn = 0; turn < 24; turn++)
#pragma GCC unroll 100
            for (int i = 0; i < 100; i++)
                (void)first[turn];
#pragma ear end
}

/* The OpenMP library starts new threads for each nested team. */
void new_teams(void)
{
    omp_set_max_active_levels(2);
#pragma ear begin
#pragma omp parallel num_threads(2)
    for (int team = 0; team < 200; team++)
#pragma omp parallel num_threads(2)
        read_run(omp_get_thread_num() ? first : second, 100000);
#pragma ear end
}
