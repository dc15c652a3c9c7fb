/* SPDX-License-Identifier: MIT */
/* Encodes definitions. For the recorder's thread. */
#ifndef EAR_ROW_WRITER_H
#define EAR_ROW_WRITER_H

#include "runtime/definitions.h"
#include "runtime/trace/encode.h"

/* Writes the tables in the order of their numbers, so that each finds what it names defined. */
bool ear_write_rows(struct ear_encoder *encoder, const struct ear_row *rows);

#endif
