/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Regions whose calls and page faults are known, and whose time it prints as NAME SECONDS. */
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096 };

static void touch(size_t pages)
{
    char *memory =
        mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages * PAGE, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < pages; page++)
        ((volatile char *)memory)[page * PAGE] = 1; /* a probe would fault a second time */
    munmap(memory, pages * PAGE);
}

static void nest(void)
{
    double start = omp_get_wtime(), inner = 0;
#pragma ear begin("outer")
    for (int round = 0; round < 3; round++) {
        usleep(20000);
        inner -= omp_get_wtime();
#pragma ear begin("inner")
        touch(1000);
        usleep(10000);
#pragma ear end
        inner += omp_get_wtime();
    }
#pragma ear end
    printf("outer %f inner %f\n", omp_get_wtime() - start, inner);
}

/* The second thread has 500 faults in each team, and sleeps through the serial part between. */
static void teams(void)
{
    double time = 0;
    for (int round = 0; round < 2; round++) {
        time -= omp_get_wtime();
#pragma ear begin("team")
#pragma omp parallel num_threads(2)
        touch(omp_get_thread_num() ? 500 : 2000);
#pragma ear end
        time += omp_get_wtime();
        usleep(100000);
    }
    printf("team %f\n", time);
}

static void tasks(void)
{
#pragma ear begin("tasks")
#pragma omp parallel num_threads(2)
#pragma omp single nowait
    for (int task = 0; task < 12; task++) {
#pragma omp task
        touch(1000);
    }
#pragma ear end
}

static void brief(void)
{
    for (int round = 0; round < 20000; round++) {
#pragma ear begin("brief")
        touch(2 + (size_t)round % 2);
#pragma ear end
    }
}

static int descend(int depth)
{
    touch(100);
    return depth ? 1 + descend(depth - 1) : 0;
}

static void forks(void)
{
#pragma ear begin("both")
    touch(3000);
    pid_t child = fork();
    touch(child ? 1 : 1000);
    /* A child that has no samples writes no trace. */
    for (int round = 0; !child && round < 100; round++)
        touch(10);
    waitpid(child, NULL, 0);
#pragma ear end
}

static void spin_on(size_t core, double seconds)
{
    cpu_set_t one = {0};
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof one, &one);
    for (clock_t end = clock() + (clock_t)(seconds * CLOCKS_PER_SEC); clock() < end;)
        continue;
}

/* A quarter of one region is on the first core, and none of another. Then it closes the counters.
 */
static void migrate(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    size_t cores[2] = {0}, count = 0;
    for (size_t core = 0; core < CPU_SETSIZE && count < 2; core++)
        if (CPU_ISSET(core, &allowed))
            cores[count++] = core;
    if (count < 2)
        return;
#pragma ear begin("part")
    spin_on(cores[0], 0.02);
    spin_on(cores[1], 0.06);
#pragma ear end
#pragma ear begin("never")
    spin_on(cores[1], 0.01);
#pragma ear end
    spin_on(cores[0], 0);
    for (int round = 0; round < 2; round++) {
#pragma ear begin("lost")
        spin_on(cores[0], 0.01);
#pragma ear end
        for (int file = 3; file < 1024; file++)
            close(file);
    }
}

/* One of many entries takes most of the time, and each has calls of a few nanoseconds. */
static void uneven(void)
{
    double start = omp_get_wtime();
    for (int round = 0; round < 200; round++) {
#pragma ear begin("uneven")
        usleep(round == 150 ? 200000 : 500);
#pragma ear end
    }
    printf("uneven %f\n", omp_get_wtime() - start);
#pragma ear begin("loop")
    for (volatile int round = 0; round < 1000000; round++) {
#pragma ear begin("tiny")
#pragma ear end
    }
#pragma ear end
}

static void set_sensor(const char *path, long value)
{
    FILE *file = fopen("draft", "w");
    fprintf(file, "%ld J\n", value);
    fclose(file);
    rename("draft", path);
}

/* Each PATH VALUE that follows is written to a sensor well inside the region. */
static void burn(char **changes)
{
    usleep(400000);
#pragma ear begin("burn")
    for (usleep(400000); *changes; changes += 2)
        set_sensor(changes[0], strtol(changes[1], NULL, 10));
    usleep(400000);
#pragma ear end
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "burn") == 0) {
        burn(argv + 2);
    } else if (argc > 1 && strcmp(argv[1], "fork") == 0) {
        forks();
    } else if (argc > 1 && strcmp(argv[1], "migrate") == 0) {
        migrate();
    } else if (argc > 1 && strcmp(argv[1], "uneven") == 0) {
        uneven();
    } else if (argc > 1) {
        nest();
        printf("depth %d\n", descend(4));
    } else {
        nest();
        teams();
        tasks();
        brief();
    }
    return 0;
}
