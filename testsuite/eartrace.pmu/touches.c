/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Scenarios whose page faults are known by construction. */
#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../eartrace.runtime/scenarios.h"

#define PAGE 4096L

static OPAQUE char *fresh(long pages)
{
    char *memory = mmap(NULL, (size_t)(pages * PAGE), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, (size_t)(pages * PAGE), MADV_NOHUGEPAGE);
    return memory;
}

static OPAQUE void touch_pages(char *memory, long count)
{
    for (long page = 0; page < count; page++)
        memory[page * PAGE] = 1;
}

void team(void)
{
    char *shared = fresh(4000);
#pragma ear begin("team")
#pragma omp parallel num_threads(4)
    {
        char *own = shared + 1000 * PAGE * omp_get_thread_num();
        touch_pages(own, 400);
#pragma omp barrier
        touch_pages(own + 400 * PAGE, 600);
    }
#pragma ear end
    touch(0);
    puts("done");
}

/* The sampler stays on between these regions. */
void borders(void)
{
    char *inside = fresh(300);
    char *nested = fresh(300);
    char *outside = fresh(300);
    for (long page = 0; page < 300; page++) {
#pragma ear begin("outer")
        touch_pages(inside + page * PAGE, 1);
#pragma ear begin("inner")
        touch_pages(nested + page * PAGE, 1);
#pragma ear end
#pragma ear end
        touch_pages(outside + page * PAGE, 1);
    }
}

/* It is switched off after each long region, and by the recorder after each brief one. */
void pauses(void)
{
    char *inside = fresh(6);
    for (long page = 0; page < 6; page++) {
#pragma ear begin("pauses")
        touch_pages(inside + page * PAGE, 1);
        if (page % 2)
            usleep(2000);
#pragma ear end
        usleep(page % 2 ? 0 : 70000);
    }
}

/* One thread unmaps what another has touched, and maps something else there. */
void reuse(void)
{
    static char *_Atomic handed;
#pragma ear begin("reuse")
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        char *first = fresh(30);
        handed = first;
        while (handed)
            sched_yield();
        munmap(first, 30 * PAGE);
        char *second = mmap(first, 30 * PAGE, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
        touch_pages(second, 20);
    } else {
        while (!handed)
            sched_yield();
        touch_pages(handed, 30);
        handed = NULL;
        usleep(5000);
    }
#pragma ear end
}

void brief_regions(void)
{
    for (long round = 0; round < 200000; round++) {
#pragma ear begin("brief")
        touch(100);
#pragma ear end
    }
}

void spin(void)
{
#pragma ear begin("spin")
    while (clock() < CLOCKS_PER_SEC / 4)
        touch(1000000);
#pragma ear end
}

/* More kinds of region than a thread keeps samplers for. */
void clauses(void)
{
    char *pages = fresh(1200);
    for (char *next = pages; next < pages + 1200 * PAGE; next += 600 * PAGE) {
#pragma ear begin("1")
        touch_pages(next, 60);
#pragma ear begin("2") period(2)
        touch_pages(next + 100 * PAGE, 60);
#pragma ear end
#pragma ear begin("3") period(3)
        touch_pages(next + 200 * PAGE, 60);
#pragma ear end
#pragma ear begin("4") period(4)
        touch_pages(next + 300 * PAGE, 60);
#pragma ear end
#pragma ear begin("5") period(5)
        touch_pages(next + 400 * PAGE, 60);
#pragma ear end
        touch_pages(next + 500 * PAGE, 60);
#pragma ear end
    }
}

void crowd(void)
{
    char *shared = fresh(300L * 20);
#pragma ear begin("crowd")
#pragma omp parallel num_threads(300)
    touch_pages(shared + 20 * PAGE * omp_get_thread_num(), 20);
#pragma ear end
    printf("%d\n", open("/dev/null", O_RDONLY));
}

/* Far more than a ring holds: first in a loop of ours, and then inside one call to a library. */
void flood(void)
{
    char *looped = fresh(20000);
    char *filled = fresh(5000);
#pragma ear begin("flood")
    touch_pages(looped, 20000);
    memset(filled, 1, 5000 * PAGE);
#pragma ear end
    printf("%d\n", filled[cell]);
}

static void *short_life(void *memory)
{
#pragma ear begin("life")
    touch_pages(memory, 5);
    free(fresh(1) ? malloc(100) : NULL);
#pragma ear end
    return NULL;
}

void churn(void)
{
    char *shared = fresh(1000);
    for (long round = 0; round < 50; round++) {
        pthread_t threads[4];
        for (long index = 0; index < 4; index++)
            pthread_create(&threads[index], NULL, short_life,
                           shared + (4 * round + index) * 5 * PAGE);
        for (long index = 0; index < 4; index++)
            pthread_join(threads[index], NULL);
    }
}

static void *outlive_cancellation(void *memory)
{
    pthread_cancel(pthread_self());
#pragma ear begin("cancelled")
    touch_pages(memory, 5);
#pragma ear end
    return memory;
}

/* The thread reaches no cancellation point of its own. */
void cancelled(void)
{
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, outlive_cancellation, fresh(5));
    pthread_join(thread, &result);
    puts(result == PTHREAD_CANCELED ? "cancelled" : "returned");
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    signals += number != SIGCHLD;
}

/* It closes our descriptors and reuses their numbers, and forks in a region. */
void rough_host(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, count_signal);
    char *kept = fresh(30);
    int ends[2], status = -1;
    char text[8] = "";
    for (long round = 0; round < 3; round++) {
        errno = EDOM;
#pragma ear begin("rough")
        touch_pages(kept + round * 10 * PAGE, 10);
        usleep(2000);
#pragma ear end
        printf("%d ", errno);
        if (round == 0 && pipe(ends) == 0 && write(ends[1], "intact", 6) == 6)
            for (int number = 200; number < 210; number++)
                dup2(ends[0], number);
    }
#pragma ear begin("rough")
    if (fork() == 0) {
        munmap(kept, PAGE);
        pthread_exit(NULL);
    }
#pragma ear end
    wait(&status);
    printf("%d %d %zd\n", signals, status, read(201, text, sizeof text));
}

/* For fake-pmu.c: five loads are counted for each that is sampled. */
volatile long load_counter;

static OPAQUE void load_as(char *memory, long count, unsigned long source) // NOLINT(*const-param*)
{
    for (long page = 0; page < count; page++) {
        for (int load = 0; load < 5; load++)
            load_counter = load;
        __asm__ volatile("mov %1, %%r15; movb $1, %0"
                         : "=m"(memory[page * PAGE])
                         : "r"(source)
                         : "r15");
    }
}

void levels(void)
{
    char *near = fresh(100);
    char *far = fresh(40);
#pragma ear begin("levels")
    load_as(near, 100, 0x10468100442);
    load_as(far, 40, 0x10650100842);
#pragma ear end
}
