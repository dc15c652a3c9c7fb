/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hazards CASE: programs that leave the exact engine little room, or take memory from under it. */
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#define OPAQUE static __attribute__((noinline))

enum { PAGE = 4096, ROUNDS = 100, LONGS = 8, SMALL_STACK = 8192 };

OPAQUE void read_all(const volatile long *values, long count)
{
    for (long i = 0; i < count; i++)
        (void)values[i];
}

OPAQUE void write_often(volatile long *value, long times)
{
    for (long i = 0; i < times; i++)
        *value = i;
}

static sem_t filled, emptied;
static long *posted;

static void *consume(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        sem_wait(&filled);
        read_all(posted, LONGS);
        free(posted);
        posted = NULL;
        sem_post(&emptied);
    }
    return unused;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): as libstdc++ names it
static int __gthrw_sem_post(sem_t *semaphore) __attribute__((weakref("sem_post")));

static void announce(int way)
{
    int (*volatile unseen_post)(sem_t *) = sem_post;
    if (way == 0) {
        sem_post(&filled);
    } else if (way == 1) {
        __gthrw_sem_post(&filled);
    } else {
        __atomic_thread_fence(__ATOMIC_RELEASE);
        unseen_post(&filled);
    }
}

/* Both threads read each message, and the second frees it. */
static void unlock_often(int times)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static volatile long guarded;
    for (int time = 0; time < times; time++) {
        pthread_mutex_lock(&mutex);
        guarded = guarded + time;
        pthread_mutex_unlock(&mutex);
    }
}

static void send_messages(int unlocks)
{
    pthread_t consumer;
    sem_init(&filled, 0, 0);
    sem_init(&emptied, 0, 0);
    pthread_create(&consumer, NULL, consume, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        unlock_often(unlocks);
        long *message = calloc(LONGS, sizeof *message);
        read_all(message, LONGS);
        posted = message;
        announce(round % 3);
        sem_wait(&emptied);
    }
    pthread_join(consumer, NULL);
}

static void messages(void)
{
    send_messages(0);
}

/* So many that the sender puts off its hand-overs. */
static void rare_messages(void)
{
    send_messages(1000);
}

static void *map_at(void *place)
{
    return mmap(place, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *write_second(void *line)
{
    write_often((long *)line + 1, ROUNDS);
    return NULL;
}

/* One line is first private and then, as other memory in the same epoch, contended. */
static void second_life(void)
{
    pthread_t thread;
    long *before = map_at(NULL);
#pragma omp parallel num_threads(2)
    read_all(before + LONGS, 1);
    write_often(before + 4, 7);
    munmap(before, PAGE);
    long *after = map_at(before);
    write_often(after, ROUNDS);
    pthread_create(&thread, NULL, write_second, after);
    pthread_join(thread, NULL);
}

static long spun;

static void leave(int signal)
{
    (void)signal;
    puts("done");
    exit(EXIT_SUCCESS);
}

static void endless(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 50000}}, NULL);
    write_often(&spun, LONG_MAX / 2);
}

static void pieces(void)
{
    write_often(&spun, (5 << 20) + 3);
    write_often(&spun, 2 << 20);
    write_often(&spun, (2 << 20) - 1);
}

static long swept[1 << 16];

static void sweep(void)
{
    for (int round = 0; round < ROUNDS; round++)
        read_all(swept, sizeof swept / sizeof *swept);
}

/* Below the stack lies much that may not be touched. */
static void coroutine(void)
{
    static ucontext_t caller, callee;
    char *guard = mmap(NULL, 32 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = guard + 16 * PAGE, .ss_size = SMALL_STACK};
    callee.uc_link = &caller;
    mprotect(callee.uc_stack.ss_sp, SMALL_STACK, PROT_READ | PROT_WRITE);
    makecontext(&callee, sweep, 0);
    swapcontext(&caller, &callee);
}

static long retried[1000];

/* The cycle inside has two ways in, so GCC does not take it for a loop. */
OPAQUE void read_with_retries(const volatile long *values, long count)
{
    for (long i = 0; i < count; i++) {
        long tries = i % 4;
        if (i & 8)
            goto read;
    again:
        __asm__ volatile("nop");
    read:
        (void)values[i];
        if (tries-- > 0)
            goto again;
    }
}

static void retries(void)
{
    volatile long count = sizeof retried / sizeof *retried;
    read_with_retries(retried, count);
}

/* One site goes to and fro between blocks of two names, small and large, and a mapping. */
static void rows(void)
{
    enum { ROWS = 600, MAPPED = 8 << 20 };
    static long *even[ROWS], *odd[ROWS];
    char *mapped = mmap(NULL, MAPPED, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int row = 0; row < ROWS; row++) {
        long *even_row = calloc(row % 3 ? 300 : LONGS, sizeof(long));
        long *odd_row = calloc(300, sizeof(long));
        even[row] = even_row;
        odd[row] = odd_row;
    }
    for (int round = 0; round < 10; round++)
        for (int row = 0; row < ROWS; row++) {
            read_all(even[row], 2);
            read_all(odd[row] + 297, 3);
            read_all((long *)(mapped + (size_t)row * (MAPPED / ROWS / 8 * 8)), 5);
        }
}

/* With allocator.c, there is spare room before each block. */
static void carved(void)
{
    enum { LENGTH = 3 << 17 };
    static long *blocks[2];
    long *first = malloc(LENGTH * sizeof(long));
    long *second = malloc(LENGTH * sizeof(long));
    blocks[0] = first;
    blocks[1] = second;
    read_all(blocks[0] - LENGTH, blocks[1] - blocks[0] + 2L * LENGTH);
}

OPAQUE void use_briefly(void)
{
    long brief[40];
    write_often(brief, 3);
}

static void frames(void)
{
    for (int call = 0; call < 40000; call++)
        use_briefly();
}

static void use_for_long(void)
{
    volatile long own[100], count = 100;
    for (long round = 0; round < count; round++)
        for (long index = 0; index < count; index++)
            own[index] = round;
    spun = own[0];
}

static void *use_passing_stacks(void *unused)
{
    enum { STACK = 1 << 20 };
    static ucontext_t caller, callee;
    for (int round = 0; round < 20; round++) {
        void *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        getcontext(&callee);
        callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
        callee.uc_link = &caller;
        makecontext(&callee, use_for_long, 0);
        swapcontext(&caller, &callee);
        munmap(stack, STACK);
        read_all(swept, 50000);
    }
    return unused;
}

/* A thread's own stack lies near the mappings. */
static void passing_stacks(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, use_passing_stacks, NULL);
    pthread_join(thread, NULL);
}

static long *volatile lent;

static void *fill_lent(void *unused)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (int round = 0; round < 1000; round++) {
        pthread_mutex_lock(&lock);
        write_often(lent, 1);
        pthread_mutex_unlock(&lock);
    }
    sem_post(&filled);
    sem_wait(&emptied);
    return unused;
}

OPAQUE void lend(pthread_t *thread)
{
    long borrowed[40];
    lent = borrowed;
    write_often(borrowed, 1);
    pthread_create(thread, NULL, fill_lent, NULL);
    sem_wait(&filled);
    lent = NULL;
}

/* The frame ends while the thread that has used it still has its log. */
static void lent_frame(void)
{
    pthread_t thread;
    sem_init(&filled, 0, 0);
    sem_init(&emptied, 0, 0);
    lend(&thread);
    sem_post(&emptied);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"messages", messages},
                 {"second-life", second_life},
                 {"endless", endless},
                 {"coroutine", coroutine},
                 {"retries", retries},
                 {"pieces", pieces},
                 {"rows", rows},
                 {"frames", frames},
                 {"carved", carved},
                 {"rare-messages", rare_messages},
                 {"passing-stacks", passing_stacks},
                 {"lent-frame", lent_frame}};
    for (size_t index = 0; argc == 2 && index < sizeof cases / sizeof *cases; index++)
        if (strcmp(argv[1], cases[index].name) == 0)
            cases[index].run();
    puts("done");
}
