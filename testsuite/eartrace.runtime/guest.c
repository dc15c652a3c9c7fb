/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each scenario prints something of the process that tracing must leave alone. */
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenarios.h"

void exit_status(void)
{
    touch(10);
    puts("leaving");
    exit(42);
}

void error_numbers(void)
{
    printf("%d at the start\n", errno);
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 300; round++) {
        *(volatile int *)&errno = EDOM;
        char *block = allocate(1, 100 * (size_t)round + 1);
        *(volatile char *)block = 1;
        touch(100);
        free(block);
        if (*(volatile int *)&errno != EDOM)
            puts("changed");
    }
}

void descriptors(void)
{
    touch(10);
    for (int i = 0; i < 20; i++)
        printf("%d\n", open("/dev/null", O_RDONLY));
}

/* Closes every descriptor, then puts a file of its own at each number. */
void reused_descriptors(void)
{
    enum { LIMIT = 500 };
    for (int number = 3; number < LIMIT; number++)
        close(number);
    int own = open("own", O_CREAT | O_TRUNC | O_WRONLY, 0600);
    for (int number = own + 1; number < LIMIT; number++)
        dup2(own, number);
    touch(10);
    puts("done");
}

void block_sizes(void)
{
    for (size_t size = 1; size < 1 << 22; size *= 7) {
        char *block = allocate(size, 1);
        *(volatile char *)block = 1;
        printf("%zu\n", malloc_usable_size(block));
        free(block);
    }
}

static OPAQUE void *fail_to_allocate(size_t size)
{
    return malloc(size);
}

void failed_allocation(void)
{
    void *block = fail_to_allocate(PTRDIFF_MAX);
    touch(10);
    printf("%p %d\n", block, errno);
    free(block);
}

void forks(void)
{
    touch(10);
    if (fork() == 0) {
        touch(100000);
        exit(7);
    }
    int status = 0;
    wait(&status);
    touch(10);
    printf("%d, then %d\n", status, wait(NULL));
}

/* A blocked signal stays pending only if every thread of the process blocks it. */
void blocked_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    kill(getpid(), SIGUSR1);
    touch(10000);
    printf("%d\n", sigwaitinfo(&signals, NULL));
}

static volatile sig_atomic_t alarms;

static void count_alarm(int number)
{
    for (int i = 0; i < number; i++)
        cell = i;
    alarms++;
}

void signal_handlers(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    while (alarms < 200)
        touch(100);
    puts("done");
}

static void *work(void *unused)
{
    touch(10);
    return unused;
}

void short_threads(void)
{
    for (int i = 0; i < 300; i++) {
        pthread_t thread;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
        if (pthread_create(&thread, &attributes, work, NULL) != 0)
            abort();
        pthread_join(thread, NULL);
    }
    puts("done");
}

void main_thread_exits(void)
{
    touch(10);
    puts("done");
    pthread_exit(NULL);
}

/* Keeps many values live in every kind of register, across accesses, allocations and regions. */
void registers(void)
{
    typedef double lanes __attribute__((vector_size(32)));
    enum { LENGTH = 64, SUMS = 14 };
    fesetround(FE_UPWARD);
#pragma omp parallel for ordered num_threads(2)
    for (int thread = 0; thread < 2; thread++) {
        double *values = make_values(LENGTH);
        lanes sums[SUMS] = {{1, 2, 3, thread}};
        long double extended = 1;
        for (int i = 0; i < 20000; i++) {
#pragma ear begin("step")
#pragma GCC unroll 14
            for (int sum = 0; sum < SUMS; sum++)
                sums[sum] = sums[(sum + 1) % SUMS] * 0.75 + values[(i + sum) % LENGTH];
            extended = extended / 3 + values[i % LENGTH];
#pragma ear end
        }
#pragma omp ordered
        for (int sum = 0; sum < SUMS; sum++)
            printf("%a %a %La %d\n", sums[sum][0], sums[sum][3], extended, fegetround());
        free(values);
    }
}

void exception_flags(void)
{
    touch(10000);
    printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
}
