/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/workers.h"

#include <sched.h>
#include <signal.h>

#include "viewer/support/containers.h"

#define TASKS_WORTH_A_THREAD 2

struct worker {
    pthread_t thread;
    void (*work)(void *context, size_t number);
    void *context;
    size_t number;
};

size_t workers_for(size_t tasks)
{
    cpu_set_t cores;
    size_t count = MAX_WORKERS;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        count = MIN(count, (size_t)CPU_COUNT(&cores));
    return MAX(MIN(count, tasks / TASKS_WORTH_A_THREAD), 1);
}

static void *start(void *argument)
{
    const struct worker *worker = argument;
    worker->work(worker->context, worker->number);
    return NULL;
}

bool start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void workers_run(size_t count, void (*work)(void *context, size_t number), void *context)
{
    struct worker workers[MAX_WORKERS];
    size_t started = 1;
    for (; started < count; started++) {
        workers[started] = (struct worker){.work = work, .context = context, .number = started};
        if (!start_thread(&workers[started].thread, start, &workers[started]))
            break;
    }
    work(context, 0);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
}

struct pool {
    void (*task)(void *context, size_t number);
    void *context;
    size_t count;
    _Atomic size_t next;
};

static void take_tasks(void *context, size_t worker)
{
    (void)worker;
    struct pool *pool = context;
    for (size_t number; (number = pool->next++) < pool->count;)
        pool->task(pool->context, number);
}

void workers_share(size_t count, void (*task)(void *context, size_t number), void *context)
{
    workers_run(workers_for(count), take_tasks, &(struct pool){task, context, count, 0});
}
