/* SPDX-License-Identifier: GPL-3.0-or-later */
/* known CASE: programs whose counts are known by construction. Arrays start on a page. */
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#define OPAQUE static __attribute__((noinline))

enum { PAGE = 4096, LENGTH = 1 << 18, THREADS = 4, ROUNDS = 1000 };

static void *pages(size_t size)
{
    void *block = aligned_alloc(PAGE, size);
    if (!block)
        exit(EXIT_FAILURE);
    return block;
}

OPAQUE void read_every(const volatile double *values, size_t count, size_t stride, int passes)
{
    for (int pass = 0; pass < passes; pass++)
        for (size_t i = 0; i < count; i += stride)
            (void)values[i];
}

OPAQUE void write_every(volatile double *values, size_t count, size_t stride, int passes)
{
    for (int pass = 0; pass < passes; pass++)
        for (size_t i = 0; i < count; i += stride)
            values[i] = 1;
}

OPAQUE void read_scattered(const volatile double *values, size_t count, size_t reads)
{
    for (size_t i = 0, seed = 1; i < reads; i++)
        (void)values[((seed = seed * 6364136223846793005u + 1) >> 33) % count];
}

static void levels(void)
{
    double *stream = pages(LENGTH * 8), *filled = pages(LENGTH * 8), *columns = pages(LENGTH * 8);
    double *cached = pages(128 << 10), *scattered = pages(LENGTH * 8), *warm = pages(PAGE);
    double *copy = pages(LENGTH * 8);
    write_every(warm, PAGE / 8, 1, 1);
#pragma ear begin("outer")
    read_every(warm, PAGE / 8, 1, 10);
    read_every(stream, LENGTH, 1, 3);
#pragma ear begin("inner")
    write_every(filled, LENGTH, 2, 1);
#pragma ear end
    read_every(columns, LENGTH, PAGE / 8, 4);
    read_every(cached, (128 << 10) / 8, 1, 50);
    read_scattered(scattered, LENGTH, 200000);
    memcpy(copy + 1, stream, (size_t)getpid() / INT32_MAX + 6400);
#pragma ear end
    read_every(copy, 1, 1, 1);
}

/* Past the point where the model's clock starts again. */
static void long_run(void)
{
    double *fits = pages(32 << 10), *spills = pages(36 << 10);
#pragma ear begin
    read_every(fits, (32 << 10) / 8, 1, 70000);
    read_every(spills, (36 << 10) / 8, 1, 60000);
#pragma ear end
}

static void share(void)
{
    long *counters = pages(PAGE), *padded = pages(PAGE), *turns = pages(PAGE), *total = pages(PAGE);
    double *table = pages(LENGTH * 8), *parts = pages(LENGTH * 8);
    write_every(table, LENGTH, 1, 1);
#pragma ear begin
#pragma omp parallel num_threads(THREADS)
    {
        size_t me = (size_t)omp_get_thread_num();
        write_every(parts + me * LENGTH / THREADS, LENGTH / THREADS, 1, 1);
        read_every(table, LENGTH, 1, 1);
        for (size_t turn = 0; turn < THREADS; turn++) {
            for (int round = 0; round < ROUNDS; round++) {
                ++*(volatile long *)&counters[me];
                ++*(volatile long *)&padded[me * 8];
                __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
                if (turn == me)
                    ++*(volatile long *)turns;
            }
#pragma omp barrier
        }
    }
#pragma ear end
    free(table);
}

/* Each thread in turn is given the same addresses, and shares nothing. */
static void reuse(void)
{
#pragma ear begin
#pragma omp parallel num_threads(THREADS)
#pragma omp critical
    {
        double *own = mmap((void *)0x200000000000, 16 * PAGE, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        write_every(own, 2 * PAGE, 1, 1);
        read_every(own, 2 * PAGE, 1, 1);
        munmap(own, 16 * PAGE);
    }
    for (int round = 0; round < ROUNDS; round++) {
        double *first = malloc(40);
        write_every(first, 5, 1, 1);
        free(first);
        double *second = malloc(40);
        write_every(second, 5, 1, 2);
        free(second);
    }
#pragma ear end
}

/* One thread frees what another has just used. */
static void tasks(void)
{
#pragma ear begin
#pragma omp parallel num_threads(THREADS)
#pragma omp single
    for (int round = 0; round < ROUNDS; round++) {
        double *lent = malloc(80);
#pragma omp task
        write_every(lent, 10, 1, 1);
#pragma omp taskwait
        free(lent);
        double *kept = malloc(80);
#pragma omp task
        {
            write_every(kept, 10, 1, 3);
            free(kept);
        }
    }
#pragma ear end
}

/* The OpenMP library ends threads and starts others each time. */
static void changing_teams(void)
{
    double *shrinking = pages(PAGE), *nested = pages(PAGE);
    omp_set_max_active_levels(2);
#pragma ear begin
    for (int round = 0; round < 100; round++) {
#pragma omp parallel num_threads(round % 2 ? 2 : THREADS)
        read_every(shrinking, PAGE / 8, 1, 1);
    }
    for (int round = 0; round < 20; round++) {
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
        read_every(nested, PAGE / 8, 1, 1);
    }
#pragma ear end
}

static double *common;

static void *work(void *deep)
{
    volatile char frame[8192 * 8]; /* has no name, as text */
    read_every(common, 512, 1, 1);
    if (deep)
        write_every((volatile double *)frame, 8192, 1024, 1);
    return NULL;
}

static void plain_threads(void)
{
    common = pages(PAGE);
    for (int round = 0; round < 200; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, round == 0 ? &thread : NULL);
        pthread_join(thread, NULL);
    }
}

static double ticks[64];

static void tick(int signal)
{
    write_every(ticks, (size_t)signal * 2, 1, 1);
}

static void interrupted(void)
{
    double *swept = pages(PAGE), *scattered = pages(LENGTH * 8);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    read_every(swept, PAGE / 8, 1, 100000);
    read_scattered(scattered, LENGTH, 4000000);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"levels", levels},         {"long", long_run},      {"share", share},
                 {"reuse", reuse},           {"tasks", tasks},        {"teams", changing_teams},
                 {"threads", plain_threads}, {"signals", interrupted}};
    for (size_t index = 0; argc == 2 && index < sizeof cases / sizeof *cases; index++)
        if (strcmp(argv[1], cases[index].name) == 0)
            cases[index].run();
    puts("done");
}
