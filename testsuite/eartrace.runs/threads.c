/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Threads in every shape. Each scenario's count of `pages` is in threads.exp. */
#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

#include "../eartrace.runtime/scenarios.h"
#include "work.h"

DEFINE_WORK(work, pages)
DEFINE_WORK(other_work, others)

void nested(void)
{
    omp_set_max_active_levels(2);
    int sum = 0;
#pragma ear begin("outer")
#pragma omp parallel num_threads(3) reduction(+ : sum)
#pragma omp parallel num_threads(4) reduction(+ : sum)
    {
        work(10);
        sum += omp_get_level();
    }
#pragma ear end
    printf("%d\n", sum);
}

static int spawn(int depth)
{
    int left = 0, right = 0;
    work(1);
    if (depth == 0)
        return 1;
#pragma omp task shared(left)
    left = spawn(depth - 1);
#pragma omp task shared(right) untied
    right = spawn(depth - 1);
#pragma omp taskwait
    return left + right;
}

void tasks(void)
{
#pragma ear begin("outer")
#pragma omp parallel num_threads(4)
#pragma omp single
    printf("%d\n", spawn(7));
#pragma ear end
}

static void run_team(int size)
{
    int members = 0;
#pragma omp parallel num_threads(size) reduction(+ : members)
    {
        work(2);
        members++;
    }
    printf("%d\n", members);
}

void changing_teams(void)
{
    static const int sizes[] = {2, 8, 3, 16, 1, 5};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++)
        run_team(sizes[index]);
}

/* Threads that are bound to places stay on from team to team, under other numbers. */
void bound_teams(void)
{
    for (int round = 0; round < 50; round++) {
#pragma omp parallel num_threads(2 + round * 5 % 7) proc_bind(spread)
        work(1);
#pragma omp parallel num_threads(2 + round * 3 % 5) proc_bind(close)
        work(1);
    }
    puts("done");
}

void large_team(void)
{
    run_team(512);
}

/* More threads than cores, each of which visits every core. */
void migration(void)
{
    cpu_set_t allowed;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
#pragma omp parallel num_threads(12)
    for (size_t core = 0, visits = 0; visits < 4; core = (core + 1) % CPU_SETSIZE) {
        if (!CPU_ISSET(core, &allowed))
            continue;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
        work(5);
        visits++;
    }
    puts("done");
}

static pthread_t start(void *(*run)(void *))
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0);
    return thread;
}

static void *work_once(void *unused)
{
    work(1);
    return unused;
}

void short_lives(void)
{
    enum { AT_ONCE = 4 };
    const char *wanted = getenv("LIVES");
    long count = wanted ? strtol(wanted, NULL, 10) : 0;
    for (long done = 0; done < count; done += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (int index = 0; index < AT_ONCE; index++)
            threads[index] = start(work_once);
        for (int index = 0; index < AT_ONCE; index++)
            pthread_join(threads[index], NULL);
    }
    printf("%ld\n", count);
}

static void *lead_team(void *unused)
{
    run_team(3);
    return unused;
}

void passing_leaders(void)
{
    for (int leader = 0; leader < 10; leader++)
        pthread_join(start(lead_team), NULL);
}

static void *exit_in_region(void *unused)
{
#pragma ear begin("doomed")
    work(30);
    if (!unused)
        pthread_exit((void *)7);
#pragma ear end
    return unused;
}

void thread_exits(void)
{
    for (int round = 0; round < 3; round++) {
        void *result = NULL;
        pthread_join(start(exit_in_region), &result);
        printf("%p\n", result);
    }
}

static pthread_t main_thread;

static void *outlive_main(void *unused)
{
    pthread_join(main_thread, NULL);
    work(40);
    puts("last");
    return unused;
}

void main_exits_first(void)
{
    main_thread = pthread_self();
    work(10);
    start(outlive_main);
    pthread_exit(NULL);
}

static atomic_int busy_threads;

static void *work_for_ever(void *unused)
{
    other_work(10);
    for (busy_threads++; busy_threads > 0;)
        other_work(10);
    return unused;
}

void main_returns(void)
{
    work(50);
    for (int index = 0; index < 3; index++)
        pthread_detach(start(work_for_ever));
    while (busy_threads < 3)
        usleep(1000);
    puts("done");
}

static sigjmp_buf way_out;

static OPAQUE void leave_by_jump(void)
{
#pragma ear begin("inner")
    work(20);
    if (omp_get_level() == 0)
        siglongjmp(way_out, 1);
#pragma ear end
}

void jumps(void)
{
#pragma ear begin("outer")
    if (!sigsetjmp(way_out, 1))
        leave_by_jump();
    work(5);
#pragma ear end
    puts("done");
}

static volatile sig_atomic_t alarms;

static void set_alarms(void (*handler)(int), long microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void work_in_handler(int number)
{
    static volatile char others[64 * PAGE];
    for (int store = 0; store < number; store++)
        others[(size_t)alarms % 64 * PAGE] = 1;
    alarms++;
}

void signal_handlers(void)
{
    set_alarms(work_in_handler, 500);
    raise(SIGALRM);
    for (int round = 0; round < 100; round++)
        work(10);
    while (alarms < 50)
        touch(100);
    set_alarms(SIG_IGN, 0);
    puts("done");
}

static void jump_from_handler(int number)
{
    siglongjmp(way_out, number);
}

/* Nearly all of the loop's time is spent in hooks. */
void jumps_from_handler(void)
{
    if (sigsetjmp(way_out, 1))
        alarms++;
    else
        set_alarms(jump_from_handler, 1000);
    while (alarms < 20)
        touch(1000);
    set_alarms(SIG_IGN, 0);
    work(60);
    puts("done");
}

static void unwind_in_handler(int number)
{
    void *frames[16];
    alarms += backtrace(frames, 16) > 0 && number; // NOLINT(bugprone-signal-handler,cert-*)
}

/* As other profilers do, and as cancellation does. The first call loads the unwinder. */
void unwinds(void)
{
    unwind_in_handler(SIGALRM);
    set_alarms(unwind_in_handler, 100);
    while (alarms < 1500)
        touch(1000);
    set_alarms(SIG_IGN, 0);
    work(60);
    puts("done");
}

static void exit_from_handler(int number)
{
    exit(number); // NOLINT(bugprone-signal-handler,cert-*): as checkpointing programs do
}

void exits_from_handler(void)
{
    work(60);
    puts("done");
    set_alarms(exit_from_handler, 20000);
    while (alarms == 0)
        touch(1000);
}

static void *touch_until_cancelled(void *unused)
{
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); // NOLINT(cert-pos47-c,concurrency-*)
    for (busy_threads++; busy_threads > 0;)
        touch(1000);
    return unused;
}

void cancels(void)
{
    for (int round = 1; round <= 5; round++) {
        pthread_t thread = start(touch_until_cancelled);
        do
            usleep(2000);
        while (busy_threads < round);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    work(60);
    puts("done");
}

static void *work_and_allocate(void *unused)
{
    for (size_t round = 0; round < 100; round++) {
        volatile char *block = allocate(round + 1, 16);
        block[round] = 1;
        free((char *)block);
        work(50);
    }
    return unused;
}

void crowd(void)
{
    pthread_t threads[4];
    for (int index = 0; index < 4; index++)
        threads[index] = start(work_and_allocate);
    for (int index = 0; index < 4; index++)
        pthread_join(threads[index], NULL);
}
