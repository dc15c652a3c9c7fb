/* SPDX-License-Identifier: MIT */
/* The runtime's few lines on standard error. */
#ifndef EAR_MESSAGE_H
#define EAR_MESSAGE_H

#include <stdbool.h>

/* Writes "eartrace: " and one line, unless descriptor 2 is no longer the file that it was at the
   first call to ear_note_stderr. Raises no signal and keeps errno. Not for hooks. */
void ear_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* In a job, one rank speaks for all. The others say only why their own trace failed. */
void ear_set_silent(bool silent);
void ear_say_of_own_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));

void ear_note_stderr(void);

#endif
