/* SPDX-License-Identifier: MIT */
/* Closes the books on memory that is freed, and on all of it at the end. Whoever is given the
   addresses next starts afresh. */
#ifndef EAR_EXACT_RELEASE_H
#define EAR_EXACT_RELEASE_H

#include "runtime/exact/model.h"

/* `model` is the caller's, locked and with an empty log, or null. */
void exact_release(struct exact_model *model, uintptr_t start, size_t size);

/* Once every model has been merged. */
void exact_release_all(void);

/* For a forked child. */
void exact_forget_releases(void);

#endif
