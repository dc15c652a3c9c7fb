/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Threads that write the elements of an array in turn share every line of it. Their samples seldom
   meet in one line, so this goes by the pattern. */
#ifndef EARVIEW_FINDINGS_INTERLEAVING_H
#define EARVIEW_FINDINGS_INTERLEAVING_H

#include "viewer/findings/survey.h"

/* The bytes that a thread has before the next one's start, if that is under a line; else 0. */
uint64_t interleaved_run(const struct stream *stream);

#endif
