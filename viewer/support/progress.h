/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One line on the terminal while work takes over a second. Elsewhere these do nothing. */
#ifndef EARVIEW_SUPPORT_PROGRESS_H
#define EARVIEW_SUPPORT_PROGRESS_H

#define PROGRESS_WORKING "working"
#define PROGRESS_UNKNOWN (-1.0)

/* Until progress_end or the exit, stdout and stderr may be streams with no descriptor, which wipe
   the line before they write. Once results flow to anything but a file, the line stays away. */
void progress_begin(void);
void progress_end(void);

/* For any thread. `activity` must last; `done` is from 0 to 1, or PROGRESS_UNKNOWN. */
void progress_tell(const char *activity, double done);

#endif
