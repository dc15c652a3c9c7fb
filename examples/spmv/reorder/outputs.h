/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The files that ear-reorder writes. Each is written under another name, and none takes its own
   until all are whole. An error or a signal before then removes them. Errors exit. */
#ifndef REORDER_OUTPUTS_H
#define REORDER_OUTPUTS_H

#include <stdio.h>

#include "options.h"

/* Gives a stream for each output that is wanted, and NULL for the others. */
void outputs_open(const struct options *options, FILE *files[PRODUCTS]);
void outputs_commit(void);

#endif
