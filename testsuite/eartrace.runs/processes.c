/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Processes that begin and end in every way. A parent's stores go to `pages`, a child's to
   `others`. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "../eartrace.runtime/scenarios.h"
#include "work.h"

#define SELF "/proc/self/exe"

DEFINE_WORK(work, pages)
DEFINE_WORK(other_work, others)
DEFINE_WORK(background_work, background)

static void report_child(void)
{
    int status = 0;
    REQUIRE(wait(&status) > 0);
    printf("%d\n", status);
    fflush(stdout);
}

void simple(void)
{
    other_work(70);
    puts("simple");
}

static atomic_bool is_over;

static void *work_in_background(void *unused)
{
    while (!is_over)
        background_work(8);
    return unused;
}

static void *work_in_child(void *unused)
{
    other_work(20);
    return unused;
}

void forks_among_threads(void)
{
    pthread_t threads[2];
    for (int index = 0; index < 2; index++)
        REQUIRE(pthread_create(&threads[index], NULL, work_in_background, NULL) == 0);
    for (int child = 0; child < 8; child++) {
        work(10);
        if (fork() == 0) {
            other_work(30);
            REQUIRE(pthread_create(threads, NULL, work_in_child, NULL) == 0);
            pthread_join(threads[0], NULL);
            exit(child);
        }
        report_child();
    }
    is_over = true;
    for (int index = 0; index < 2; index++)
        pthread_join(threads[index], NULL);
}

/* The block and the region are the parent's. */
void generations(void)
{
    volatile char *inherited =
        mmap(NULL, 16 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#pragma ear begin("family")
    size_t depth = 1;
    for (inherited[0] = 1; depth < 3 && fork() == 0;) {
        depth++;
        for (size_t page = 0; page < depth; page++)
            inherited[(4 * depth + page) * PAGE] = 1;
    }
    if (depth < 3)
        report_child();
    if (depth == 3)
        _exit(3);
#pragma ear end
}

void replaces_itself(void)
{
    work(25);
    execl(SELF, "app", "simple", NULL);
}

void runs_itself(void)
{
    work(25);
    printf("%d\n", system("\"/proc/$PPID/exe\" simple")); // NOLINT(cert-env33-c)
}

void runs_others(void)
{
    work(25);
    printf("%d\n", system("true")); // NOLINT(cert-env33-c)
    pclose(popen("true", "r"));     // NOLINT(cert-env33-c)
    char *words[] = {"true", NULL};
    fflush(stdout);
    REQUIRE(posix_spawnp(NULL, "true", NULL, NULL, words, environ) == 0);
    report_child();
    for (int attempt = 0; attempt < 2; attempt++) {
        if (fork() == 0) {
            touch(3);
            execvp(attempt ? "/nonexistent" : "true", words);
            _exit(127);
        }
        report_child();
    }
    if (vfork() == 0) { // NOLINT(*.vfork,bugprone-unsafe-functions)
        execvp("true", words);
        _exit(127);
    }
    report_child();
    work(25);
}

void becomes_daemon(void)
{
    puts("leaving");
    fflush(stdout);
    work(25);
    REQUIRE(daemon(0, 1) == 0);
    other_work(35);
}

static uintptr_t use_library(const char *path, size_t count)
{
    void *library = dlopen(path, RTLD_NOW);
    REQUIRE(library);
    void (*function)(size_t) = (void (*)(size_t))dlsym(library, "library_work");
    function(count);
    dlclose(library);
    return (uintptr_t)function;
}

void swaps_libraries(void)
{
    use_library("./first.so", 5);
    uintptr_t first = use_library("./first.so", 6), second = use_library("./other.so", 13);
    fprintf(stderr, "%s address\n", first == second ? "same" : "another");
    puts("done");
}

/* The name is found only through the executable's own search path. */
void loads_plain_library(void)
{
    void *library = dlopen("plain.so", RTLD_LAZY);
    REQUIRE(library);
    void *(*map)(size_t) = (void *(*)(size_t))dlsym(library, "library_map");
    volatile char *lent = map(9);
    for (size_t page = 0; page < 9; page++)
        lent[page * PAGE] = 1;
    printf("%d\n", dlsym(RTLD_NEXT, "puts") == dlsym(RTLD_DEFAULT, "puts"));
}

void changes_folder(void)
{
    mkdir("elsewhere", 0700);
    REQUIRE(chdir("elsewhere") == 0);
    work(15);
    if (fork() == 0) {
        other_work(16);
        exit(0);
    }
    report_child();
}

#define DESCRIPTORS 300

static int open_own_file(void)
{
    return open("own", O_CREAT | O_APPEND | O_WRONLY, 0600);
}

static void report_own_file(void)
{
    struct stat status;
    REQUIRE(stat("own", &status) == 0 && unlink("own") == 0);
    printf("%ld\n", (long)status.st_size);
}

/* Again and again, while the trace is being written. Each number must be the lowest free one. */
void reuses_descriptors(void)
{
    work(45);
    for (int round = 0; round < 100; round++) {
        for (int number = 3; number < DESCRIPTORS; number++)
            close(number);
        for (int number = 3; number < DESCRIPTORS; number++)
            REQUIRE(open_own_file() == number);
        touch(3000);
        REQUIRE(write(3 + round, "x", 1) == 1);
    }
    report_own_file();
}

/* Once, when the runtime's threads have nothing to do: here they may share its descriptors. */
void takes_descriptors(void)
{
    work(45);
    execl("/nonexistent", "flush", NULL);
    int own = open_own_file();
    for (int number = own + 1; number < DESCRIPTORS; number++)
        REQUIRE(dup2(own, number) == number);
    touch(3000);
    execl("/nonexistent", "flush", NULL);
    REQUIRE(write(own, "x", 1) == 1);
    report_own_file();
}

/* Its reader must see the end, so the runtime may hold no copy. */
void closes_output(void)
{
    puts("closing");
    fclose(stdout);
    while (getchar() != EOF)
        ;
}

void waits(void)
{
    work(2000);
    wait_for_input();
}

/* No call of the runtime's comes after the stores. */
void hangs(void)
{
    static volatile char pages[2000][PAGE] __attribute__((aligned(PAGE)));
    madvise((void *)pages, sizeof pages, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < 2000; page++)
        pages[page][0] = 1;
    wait_for_input();
}

void child_waits(void)
{
    if (fork() == 0) {
        other_work(2000);
        printf("%d\n", getpid());
        wait_for_input();
    }
    wait(NULL);
}

void crashes(void)
{
    waits();
    *(volatile char *)mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

void exits_at_once(void)
{
    work(2000);
    _exit(5);
}

void exits_quickly(void)
{
    work(2000);
    quick_exit(5);
}

/* The last loop alone has more samples than a thread's queue holds. */
void ends_with_sweep(void)
{
    static volatile char pages[10000];
    for (size_t index = 0; index < sizeof pages; index++)
        pages[index] = 1;
}

static void *volatile latest_block;

/* From here on no memory can be mapped, which the runtime needs for a block in a new place. */
void runs_out_of_memory(void)
{
    char *reserve = (char *)syscall(SYS_mmap, 1L << 40, 4 * PAGE, PROT_NONE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    work(10);
    puts("limiting");
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){0, 0}) == 0);
    errno = 0;
    printf("%d", mremap(reserve, 4 * PAGE, 2 * PAGE, 0) == reserve);
    for (latest_block = malloc(3000); latest_block; latest_block = malloc(3000))
        touch(10);
    printf(" %d\n", errno);
}

static OPAQUE void wander(volatile char *bytes, long count, uint64_t *random)
{
    for (long step = 0; step < count; step++)
        bytes[random_below(random, 1 << 20)] = 1;
}

/* Three phases of the same length. */
void runs_long(void)
{
    static char early[1 << 20], middle[1 << 20], late[1 << 20];
    const char *wanted = getenv("STEPS");
    long steps = wanted ? strtol(wanted, NULL, 10) : 0;
#pragma omp parallel num_threads(2)
    {
        uint64_t random = (uint64_t)omp_get_thread_num();
        wander(early, steps, &random);
        wander(middle, steps, &random);
        wander(late, steps, &random);
    }
    puts("done");
}

void faults_long(void)
{
    for (int round = 0; round < 400; round++)
        (round < 200 ? work : other_work)(200);
    puts("done");
}

void faults_for_ever(void)
{
    while (!is_over)
        work(200);
}
