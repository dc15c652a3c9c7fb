/* SPDX-License-Identifier: MIT */
/* The most contended lines, each with what every thread did to it in its worst epoch. */
#ifndef EAR_EXACT_CONTENTION_H
#define EAR_EXACT_CONTENTION_H

#include "runtime/trace/encode.h"

/* Takes it from the threads' details. For one thread at a time; it may be repeated. */
void exact_record_contention(uint64_t line, uint32_t epoch);

bool exact_write_contention(struct ear_encoder *encoder);

/* For a forked child. */
void exact_forget_contention(void);

#endif
