/* SPDX-License-Identifier: MIT */
#include "runtime/clerk.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/message.h"
#include "runtime/objects/elf_image.h"
#include "runtime/text_file.h"

/* From Linux 5.9, and so not in every C library's headers. */
#define CLOSE_RANGE_CALL 436
#define CLOSE_RANGE_UNSHARING 2

/* Out of the way of the numbers that the program expects to get. */
#define HIGH_DESCRIPTOR 200

/* What a thread has by default where stacks are unlimited. */
#define OWN_STACK_SIZE ((size_t)2 << 20)

static pthread_t clerk;
static sem_t asked, answered;
static bool has_own_table;
static struct {
    bool (*task)(void *); /* null: stop */
    void *argument;
    bool result;
    int error;
} request;

static int add_thread_locals(struct dl_phdr_info *module, size_t size, void *total)
{
    (void)size;
    const Elf64_Phdr *segment = ear_find_segment(module, PT_TLS);
    *(size_t *)total += segment ? segment->p_memsz + segment->p_align : 0;
    return 0;
}

/* Thread-local variables come out of a thread's stack, and threadprivate arrays can fill it. A
   forked child has its parent's answer, and so does not need the loader's lock. */
static size_t stack_size(void)
{
    static size_t total;
    if (!total) {
        total = OWN_STACK_SIZE;
        dl_iterate_phdr(add_thread_locals, &total);
    }
    return total;
}

bool ear_start_own_thread(pthread_t *thread, void *(*run)(void *))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size());
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(thread, &attributes, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (error)
        ear_say_of_own_trace("not tracing: cannot start a thread: %s", strerror(error));
    return !error;
}

static void take_table_size(const char *line, void *size)
{
    if (strncmp(line, "FDSize:", strlen("FDSize:")) == 0)
        *(long *)size = strtol(line + strlen("FDSize:"), NULL, 10);
}

/* A copy of a pipe's end would keep its reader waiting, so the table must be empty. */
static bool take_empty_table(void)
{
    if (syscall(CLOSE_RANGE_CALL, 0, ~0u, CLOSE_RANGE_UNSHARING) == 0)
        return true;
    if (unshare(CLONE_FILES) != 0)
        return false;
    long size = sysconf(_SC_OPEN_MAX);
    ear_read_lines("/proc/self/status", take_table_size, &size);
    while (size-- > 0)
        syscall(SYS_close, size);
    return true;
}

static void wait_for(sem_t *signal)
{
    while (sem_wait(signal) != 0)
        ;
}

static void *serve(void *unused)
{
    has_own_table = take_empty_table();
    for (wait_for(&asked); request.task; wait_for(&asked)) {
        request.result = request.task(request.argument);
        request.error = errno;
        sem_post(&answered);
    }
    return unused;
}

bool ear_clerk_start(void)
{
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    return ear_start_own_thread(&clerk, serve);
}

void ear_clerk_stop(void)
{
    request.task = NULL;
    sem_post(&asked);
    pthread_join(clerk, NULL);
}

bool ear_clerk_run(bool (*task)(void *), void *argument)
{
    request.task = task;
    request.argument = argument;
    sem_post(&asked);
    wait_for(&answered);
    errno = request.error;
    return request.result;
}

int ear_clerk_open(int folder, const char *name, int flags)
{
    int opened = openat(folder, name, flags | O_CLOEXEC, 0600);
    int moved = opened < 0 || has_own_table ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0)
        return opened;
    close(opened);
    return moved;
}
