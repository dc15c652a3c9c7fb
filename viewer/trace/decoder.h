/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes the columns of one chunk at a time, and only those that are asked for. */
#ifndef EARVIEW_TRACE_DECODER_H
#define EARVIEW_TRACE_DECODER_H

#include "viewer/trace/file.h"

/* A set of ear_column_ids. */
typedef uint64_t column_set;
#define COLUMN_SET(id) ((column_set)1 << (id))
#define COLUMN(name) COLUMN_SET(EAR_COLUMN_##name)
#define EVERY_COLUMN (COLUMN(LIMIT) - 1)

#define MULTILINE_COLUMNS (COLUMN(INLINE_STACK) | COLUMN(LOOPS) | COLUMN(NAMED_FIELDS))
#define TEXT_COLUMNS                                                                               \
    (COLUMN(NAME) | COLUMN(TEXT) | COLUMN(FUNCTION) | COLUMN(FILE) | COLUMN(DIRECTORY) |           \
     COLUMN(FIELD) | MULTILINE_COLUMNS)

/* Stands for a value that the trace does not give. */
#define NOT_KNOWN UINT64_MAX

struct decoder;

struct decoder *decoder_new(void);
void decoder_free(struct decoder *decoder);

/* Makes `chunk` the current one, and adds `columns` to those decoded from it. On failure the chunk
   is rejected as damage. Ids come out as the catalog has them, and every chunk has a PROCESS. */
bool decoder_load(struct decoder *decoder, struct chunk *chunk, column_set columns);

/* The rest is about the loaded columns, and lasts until another chunk is loaded. */

column_set decoder_columns(const struct decoder *decoder);

/* One value a row; zeros if the column is not among decoder_columns(). */
const uint64_t *decoder_values(const struct decoder *decoder, enum ear_column_id id);

/* NOT_KNOWN if the column is absent. */
uint64_t decoder_value(const struct decoder *decoder, enum ear_column_id id, uint32_t row);

/* Sanitized. NULL if the column is absent or the text is empty. */
const char *decoder_text(const struct decoder *decoder, enum ear_column_id id, uint32_t row);

#endif
