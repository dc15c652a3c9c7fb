/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs one function on several threads. */
#ifndef EARVIEW_SUPPORT_WORKERS_H
#define EARVIEW_SUPPORT_WORKERS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Each worker has buffers of its own, and a login node's cores are not all ours. */
#define MAX_WORKERS 8

/* The new thread takes no signals: they stay with the caller, which may own the terminal. */
bool start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument);

/* How many workers are worth starting for that many tasks; at least 1. */
size_t workers_for(size_t tasks);

/* Calls `work` with the numbers below `count`, 0 on the calling thread, and waits for all. The
   workers must draw their tasks from one pool: one that cannot be started is left out. */
void workers_run(size_t count, void (*work)(void *context, size_t number), void *context);

/* Calls `task` once with each number below `count`, on as many threads as are worth starting. */
void workers_share(size_t count, void (*task)(void *context, size_t number), void *context);

#endif
