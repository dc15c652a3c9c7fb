/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in other forms than the examples have. */
#include "cases.h"

static double two_fields(void)
{
    static _Alignas(64) struct {
        volatile long produced, consumed;
    } queue;
#pragma omp parallel num_threads(2)
    for (long item = 0; item < 150000000; item++) {
        if (omp_get_thread_num() == 0)
            queue.produced++;
        else
            queue.consumed++;
    }
    return (double)queue.produced;
}

static double plain_slots(void)
{
    double *partial = filled(64), *values = filled(1000);
#pragma omp parallel
    for (int round = 0; round < 50000; round++) {
        int me = omp_get_thread_num();
        for (int index = 0; index < 1000; index++)
            partial[me] += values[index];
    }
    return partial[0];
}

static double cleared_slots(void)
{
    static _Alignas(64) volatile long slots[8];
#pragma omp parallel
    {
#pragma omp master
        for (int slot = 0; slot < 8; slot++)
            slots[slot] = 0;
        for (long item = 0; item < 100000000; item++)
            slots[omp_get_thread_num() % 8]++;
    }
    return (double)slots[0];
}

static double dealt_elements(void)
{
    double *values = filled(200000);
#pragma omp parallel
    for (int round = 0; round < 1000; round++) {
#pragma omp for schedule(static, 1) nowait
        for (int index = 0; index < 200000; index++)
            values[index] += 1;
    }
    return values[0];
}

static double one_counter(void)
{
    long count = 0;
#pragma omp parallel for
    for (long item = 0; item < 20000000; item++) {
#pragma omp atomic
        count += item % 2;
    }
    return (double)count;
}

static double wide_histogram(void)
{
    static int bins[4096];
#pragma omp parallel for
    for (uint64_t item = 0; item < 30000000; item++) {
#pragma omp atomic
        bins[scramble(item) % 4096]++;
    }
    return bins[0];
}

static double linked_list(void)
{
    enum { NODES = 1 << 20 };
    struct node {
        struct node *next;
        double value[7];
    } *nodes = allocate(NODES * sizeof *nodes);
    for (size_t index = 0; index < NODES; index++)
        nodes[index] = (struct node){&nodes[(index * 1664525 + 1013904223) % NODES], {1}};
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        const struct node *node = &nodes[omp_get_thread_num()];
        for (int step = 0; step < NODES; step++, node = node->next)
            sum += node->value[0];
    }
    return sum;
}

/* The look-ups are twice as many, but overlap. */
static double chain_and_lookups(void)
{
    enum { COUNT = 1 << 24, STEPS = 500000 };
    uint32_t *chain = allocate(COUNT * sizeof *chain), *table = allocate(COUNT * sizeof *table);
#pragma omp parallel for
    for (uint32_t index = 0; index < COUNT; index++)
        chain[index] = table[index] = (index * 1664525 + 1013904223) % COUNT;
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        uint32_t at = (uint32_t)omp_get_thread_num();
        for (int step = 0; step < STEPS; step++)
            at = chain[at];
        sum += at;
        for (uint64_t step = 0; step < 2 * STEPS; step++)
            sum += table[scramble(step + at) % COUNT];
    }
    return sum;
}

static __attribute__((noinline)) double transpose_of(size_t side, const double *from, double *to)
{
#pragma omp parallel for
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            to[row * side + column] = from[column * side + row];
    return to[1];
}

static double transpose(void)
{
    double *from = filled(1900 * 1900), *to = filled(1900 * 1900), sum = 0;
    for (int round = 0; round < 30; round++)
        sum += transpose_of(1900, from, to);
    return sum;
}

static double vectorized_fields(void)
{
    struct star {
        float x, y, z, w, light[28];
    } *stars = allocate(200000 * sizeof *stars);
    memset(stars, 0, 200000 * sizeof *stars);
#pragma omp parallel
    for (int round = 0; round < 1000; round++) {
#pragma omp for nowait
        for (int index = 0; index < 200000; index++) {
            stars[index].x += 1;
            stars[index].y += 2;
            stars[index].z += 3;
            stars[index].w += 4;
        }
        keep_accesses();
    }
    return stars[0].x;
}

static double aligned_rows(void)
{
    enum { ROW = 4096 };
    double *rows = filled(20 * ROW), sum = 0;
#define FOUR(n) at[(n)*ROW] + at[((n) + 1) * ROW] + at[((n) + 2) * ROW] + at[((n) + 3) * ROW]
#pragma omp parallel for reduction(+ : sum)
    for (int round = 0; round < 4000; round++) {
        for (const double *at = rows; at < rows + ROW; at++) {
            sum += (FOUR(0)) + (FOUR(4)) + (FOUR(8)) + (FOUR(12)) + (FOUR(16));
            keep_accesses();
        }
    }
    return sum;
}

static double triad(void)
{
    size_t count = beyond_cache() / sizeof(double) / 3;
    double *a = filled(count), *b = filled(count), *c = filled(count);
    for (int round = 0; round < 12; round++) {
#pragma omp parallel for
        for (size_t index = 0; index < count; index++)
            a[index] = b[index] + 3 * c[index];
    }
    return a[1];
}

static double divided_by_hand(void)
{
    double *values = filled(100000);
#pragma omp parallel num_threads(2)
    {
        int first = omp_get_thread_num() ? 10000 : 0, end = first ? 100000 : 10000;
        for (int round = 0; round < 3000; round++) {
            for (int index = first; index < end; index++)
                values[index] += 1;
            keep_accesses();
        }
    }
    return values[0];
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(two_fields),     CASE(plain_slots),       CASE(cleared_slots), CASE(dealt_elements),
        CASE(one_counter),    CASE(wide_histogram),    CASE(linked_list),   CASE(chain_and_lookups),
        CASE(transpose),      CASE(vectorized_fields), CASE(aligned_rows),  CASE(triad),
        CASE(divided_by_hand)};
    return run_case(cases, sizeof cases / sizeof *cases, argc, argv);
}
