/* SPDX-License-Identifier: MIT */
/* Counts each object's conflicts, and the lines that pairs of threads share in it. */
#ifndef EAR_EXACT_SHARING_H
#define EAR_EXACT_SHARING_H

#include "runtime/exact/model.h"

/* Adds what the threads have done to these bytes of one page, which is locked. `thread` is the
   caller's, or null. */
void exact_count_sharing(struct ear_thread *thread, const struct exact_page *page, uintptr_t start,
                         uintptr_t end);

/* The 64ths of a line that lie between two addresses. */
uint64_t exact_parts_between(uint64_t line, uintptr_t start, uintptr_t end);

bool exact_write_sharing(struct ear_encoder *encoder);

/* For a forked child. */
void exact_forget_sharing(void);

#endif
