/* SPDX-License-Identifier: MIT */
/* What the user is told at exit. */
#ifndef EAR_EXIT_LINE_H
#define EAR_EXIT_LINE_H

#include "runtime/description.h"

/* What was written and what to type next, or why there are no samples. */
void ear_say_outcome(const struct ear_totals *totals);

#endif
