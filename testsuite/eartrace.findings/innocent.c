/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Programs that look like a finding, and are none. */
#include "cases.h"

#include <math.h>

#define THREADS 64

static double padded_counters(void)
{
    static struct {
        _Alignas(64) volatile long count;
    } counters[THREADS];
#pragma omp parallel for
    for (long item = 0; item < REPEATS(60000000); item++)
        counters[omp_get_thread_num()].count++;
    return (double)counters[0].count;
}

static double read_only_sharing(void)
{
    static long weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long item = 0; item < REPEATS(100000000); item++) {
        sum += weights[item % 8];
        __asm__ volatile("" : : "r"(weights) : "memory");
    }
    return (double)sum;
}

static double turns_across_barrier(void)
{
    static _Alignas(64) volatile long slots[THREADS];
#pragma omp parallel
    for (int round = 0; round < 24; round++) {
        if (round % omp_get_num_threads() == omp_get_thread_num())
            for (long item = 0; item < REPEATS(1000000); item++)
                slots[omp_get_thread_num()] += slots[0] % 2;
#pragma omp barrier
    }
    return (double)slots[0];
}

static double turns_under_lock(void)
{
    static volatile long total;
#pragma omp parallel
    for (int round = 0; round < 4; round++) {
#pragma omp critical
        for (long item = 0; item < REPEATS(4000000); item++)
            total += item;
#pragma omp barrier
    }
    return (double)total;
}

static double chunk_edge(void)
{
    static double values[1003];
#pragma omp parallel
    for (int round = 0; round < REPEATS(200000); round++) {
#pragma omp for schedule(static) nowait
        for (int index = 0; index < 1003; index++)
            values[index] += 1;
        keep_accesses();
    }
    return values[5];
}

static double reduction(void)
{
    double *values = filled(2000), sum = 0;
    for (double end = omp_get_wtime() + 0.15; omp_get_wtime() < end;) {
#pragma omp parallel for reduction(+ : sum)
        for (int index = 0; index < 2000; index++)
            sum += values[index];
    }
    return sum;
}

static double small_hot_table(void)
{
    double *table = filled(4096), sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (uint64_t item = 0; item < REPEATS(100000000); item++)
        sum += table[scramble(item) % 4096];
    return sum;
}

static double stream_in_cache(void)
{
    size_t count = 2 * MIB / sizeof(double);
    double *from = filled(count), *to = filled(count);
#pragma omp parallel
    for (int round = 0; round < REPEATS(1500); round++) {
#pragma omp for simd nowait
        for (size_t index = 0; index < count; index++)
            to[index] += 3 * from[index];
    }
    return to[9];
}

static double stream_with_arithmetic(void)
{
    size_t count = 96 * MIB / sizeof(double);
    double *values = filled(count), sum = 0;
    for (int round = 0; round < 3; round++) {
#pragma omp parallel for reduction(+ : sum)
        for (size_t index = 0; index < count; index++)
            sum += sin(values[index]);
    }
    return sum;
}

static double all_fields(void)
{
    static struct body {
        double x, y, z, w, vx, vy, vz, vw;
    } bodies[60000];
#pragma omp parallel
    for (int round = 0; round < REPEATS(1000); round++) {
#pragma omp for nowait
        for (int index = 0; index < 60000; index++) {
            struct body *body = &bodies[index];
            body->x += body->vx;
            body->y += body->vy;
            body->z += body->vz;
            body->w += body->vw;
        }
        keep_accesses();
    }
    return bodies[1].x;
}

/* Its vectors straddle lines, and each row ends in scalar code. */
static double stencil(void)
{
    enum { SIDE = 500 };
    double *from = filled(SIDE * SIDE), *to = filled(SIDE * SIDE);
#pragma omp parallel
    for (int round = 0; round < REPEATS(600); round++) {
#pragma omp for nowait
        for (int row = 1; row < SIDE - 1; row++)
            for (int at = row * SIDE + 1; at < (row + 1) * SIDE - 1; at++)
                to[at] = from[at - SIDE] + from[at - 1] + from[at + 1] + from[at + SIDE];
    }
    return to[SIDE + 1];
}

static double tiled_transpose(void)
{
    enum { SIDE = 720, TILE = 24 };
    double *from = filled(SIDE * SIDE), *to = filled(SIDE * SIDE);
#pragma omp parallel
    for (int round = 0; round < REPEATS(300); round++) {
#pragma omp for nowait collapse(2)
        for (int top = 0; top < SIDE; top += TILE)
            for (int left = 0; left < SIDE; left += TILE)
                for (int row = top; row < top + TILE; row++)
                    for (int column = left; column < left + TILE; column++)
                        to[row * SIDE + column] = from[column * SIDE + row];
    }
    return to[1];
}

static __attribute__((noinline)) double row_work(const double *values, int length)
{
    double sum = 0;
    for (int index = 0; index < length; index++)
        sum += values[index];
    return sum;
}

/* One thread is held up, so it takes less of the work. */
static double dynamic_schedule(void)
{
    double *values = filled(4000), sum = 0;
    for (int round = 0; round < 30; round++) {
#pragma omp parallel reduction(+ : sum)
        {
            usleep(omp_get_thread_num() ? 2000 : 0);
#pragma omp for schedule(dynamic, 16)
            for (int row = 0; row < 4000; row++)
                sum += row_work(values, row);
        }
    }
    return sum;
}

static double growing_teams(void)
{
    double *values = filled(40000), sum = 0;
    for (int team = 1; team <= omp_get_max_threads(); team *= 2) {
#pragma omp parallel for num_threads(team) reduction(+ : sum)
        for (int row = 0; row < 2000; row++)
            for (int index = 0; index < 40000; index++)
                sum += values[index];
    }
    return sum;
}

static double touched_by_team(void)
{
    size_t count = 64 * MIB / sizeof(double);
    double *sums = calloc(count, sizeof *sums);
    if (!sums)
        return 0;
#pragma omp parallel for
    for (size_t index = 0; index < count; index++)
        sums[index] += (double)index;
    keep_accesses();
    double last = sums[count - 1];
    free(sums);
    return last;
}

static double recycled_scratch(void)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int step = 0; step < 40000 / SHORTEN; step++) {
        double *scratch = malloc(2000 * sizeof *scratch);
        if (!scratch)
            abort();
        for (int index = 0; index < 2000; index++)
            scratch[index] = index + step;
        keep_accesses();
        sum += scratch[step % 2000];
        free(scratch);
    }
    return sum;
}

static double blocks_used_once(void)
{
    enum { BLOCKS = 64, COUNT = MIB / sizeof(double) };
    double *blocks[BLOCKS], sum = 0;
    for (int block = 0; block < BLOCKS; block++)
        blocks[block] = filled(COUNT);
    for (int block = 0; block < BLOCKS; block++) {
        sum += blocks[block][block];
        free(blocks[block]);
    }
    return sum;
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(padded_counters),  CASE(read_only_sharing), CASE(turns_across_barrier),
        CASE(turns_under_lock), CASE(chunk_edge),        CASE(reduction),
        CASE(small_hot_table),  CASE(stream_in_cache),   CASE(stream_with_arithmetic),
        CASE(all_fields),       CASE(stencil),           CASE(tiled_transpose),
        CASE(dynamic_schedule), CASE(growing_teams),     CASE(touched_by_team),
        CASE(recycled_scratch), CASE(blocks_used_once)};
    return run_case(cases, sizeof cases / sizeof *cases, argc, argv);
}
