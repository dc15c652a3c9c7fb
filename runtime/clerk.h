/* SPDX-License-Identifier: MIT */
/* A thread with a table of descriptors to itself, on which the runtime's files are opened and used.
   The program can neither close them nor find its own numbers taken, and no child inherits them. */
#ifndef EAR_CLERK_H
#define EAR_CLERK_H

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread on which none of the program's signals land. Says why if it cannot. */
bool ear_start_own_thread(pthread_t *thread, void *(*run)(void *));

bool ear_clerk_start(void);
void ear_clerk_stop(void);

/* Has the clerk run a task, and returns its result and errno. For one thread at a time. */
bool ear_clerk_run(bool (*task)(void *), void *argument);

/* For tasks: openat, for mode 0600. */
int ear_clerk_open(int folder, const char *name, int flags);

#endif
