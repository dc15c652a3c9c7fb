/* SPDX-License-Identifier: MIT */
/* A signal handler may never return: it can jump, exit or cancel its thread. So once the program
   has one, signals wait while an engine holds its locks. Safe in hooks. */
#ifndef EAR_SIGNALS_H
#define EAR_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* These pair up, and may nest. */
void ear_hold_signals(void);
void ear_allow_signals(void);

/* The second in two steps, for a caller that may be cancelled between them. */
void ear_leave_engine(void);
void ear_unmask_signals(void);

/* ear_call_library, with signals held. */
void ear_call_engine(void (*function)(void *), void *argument);

/* For a thread that is known to have left the runtime. Stops the run if it left with signals held,
   by a handler that was not foreseen. */
void ear_check_engine_was_left_whole(void);

/* For runtime/preludes.h. */
void ear_before_signal(int number, void (*handler)(int));
void ear_before_sigaction(int number, const struct sigaction *action);
void ear_before_cancel_type(int type);

#endif
