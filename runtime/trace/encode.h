/* SPDX-License-Identifier: MIT */
/* Turns tables into the bytes of a trace. Allocates nothing and does no I/O. */
#ifndef EAR_TRACE_ENCODE_H
#define EAR_TRACE_ENCODE_H

#include <stdbool.h>
#include <stddef.h>

#include "runtime/trace/format.h"

struct ear_column {
    enum ear_column_id id;
    enum ear_coding coding;
    const int64_t *values;    /* integer codings */
    const char *const *texts; /* EAR_CODING_TEXT */
};

/* A table that uses EAR_CODING_SITE_DELTA has a SITE column in another coding. */
struct ear_table_view {
    enum ear_table table;
    uint32_t rows;
    uint32_t column_count;
    const struct ear_column *columns;
};

/* Takes one whole chunk; returns false if it could not be stored. */
typedef bool ear_chunk_sink(void *context, const void *bytes, size_t size);

/* For one thread at a time. */
struct ear_encoder;

size_t ear_encoder_size(void);

/* `memory` holds ear_encoder_size() bytes, aligned as by malloc, and stays the caller's. */
struct ear_encoder *ear_encoder_init(void *memory, ear_chunk_sink *sink, void *context);

bool ear_encode_file_header(struct ear_encoder *encoder, const uint8_t run_id[16]);

/* Fails if the table passes a limit of the format, or if the sink fails. */
bool ear_encode_table(struct ear_encoder *encoder, const struct ear_table_view *view);

#endif
