/* SPDX-License-Identifier: MIT */
/* Follows the program through fork, exec, _exit and dlopen, whose calls are rebound as the
   allocators' are. */
#ifndef EAR_PROCESSES_H
#define EAR_PROCESSES_H

#include <sys/types.h>

#include "runtime/preludes.h"

pid_t ear_stand_in_fork(void);
int ear_stand_in_daemon(int keeps_folder, int keeps_files);

#define EAR_DECLARE_STAND_IN(function, prelude) void ear_stand_in_##function(void);
EAR_PRELUDES(EAR_DECLARE_STAND_IN)

void ear_before_exec(void);
void ear_before_quick_exit(void);
void ear_before_dlopen(void);
void ear_before_dlsym(void);

/* For pthread_atfork. However the child was made, it must not act as its parent. */
void ear_stop_in_child(void);

#endif
