/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Traces that a test spells out. */
#ifndef EAR_TEST_SCRIPT_H
#define EAR_TEST_SCRIPT_H

#include <stdio.h>

#include "runtime/trace/encode.h"

/* Each line is a row: a table's number, then pairs of a column's number and its value, all parted
   by tabs. A value that starts with ' is text. Samples that follow each other share a chunk, get
   their sums, and have the optional columns of the first. */
void write_script(struct ear_encoder *encoder, FILE *in);

#endif
