/* SPDX-License-Identifier: MIT */
/* X(function, prelude). Its stand-in runs the prelude and then jumps to the function, which so
   finds its arguments and its caller unchanged. The assembler reads this file too. */
#ifndef EAR_PRELUDES_H
#define EAR_PRELUDES_H

#define EAR_PRELUDES(X)                                                                            \
    X(execl, ear_before_exec)                                                                      \
    X(execle, ear_before_exec)                                                                     \
    X(execlp, ear_before_exec)                                                                     \
    X(execv, ear_before_exec)                                                                      \
    X(execve, ear_before_exec)                                                                     \
    X(execvp, ear_before_exec)                                                                     \
    X(execvpe, ear_before_exec)                                                                    \
    X(fexecve, ear_before_exec)                                                                    \
    X(_exit, ear_before_quick_exit)                                                                \
    X(_Exit, ear_before_quick_exit)                                                                \
    X(quick_exit, ear_before_quick_exit)                                                           \
    X(signal, ear_before_signal)                                                                   \
    X(__sysv_signal, ear_before_signal)                                                            \
    X(sigaction, ear_before_sigaction)                                                             \
    X(pthread_setcanceltype, ear_before_cancel_type)                                               \
    X(dlopen, ear_before_dlopen)                                                                   \
    X(dlsym, ear_before_dlsym)

#endif
