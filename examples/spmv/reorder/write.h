/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes what ear-reorder produces. Errors are left in the stream. */
#ifndef REORDER_WRITE_H
#define REORDER_WRITE_H

#include <stdio.h>

#include "pattern.h"

/* Keeps the comments, the field and each value's text. A symmetry is kept if rows and columns have
   the same order, and is written out otherwise. Entries go column by column. */
void write_matrix(FILE *file, const struct market_matrix *matrix, const struct ordering *ordering);

/* One index a line, counting from 1. */
void write_order(FILE *file, const int32_t *order, int32_t count);

#endif
