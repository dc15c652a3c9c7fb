/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the whole chunks of a trace file, verifying every checksum. */
#ifndef EARVIEW_TRACE_FILE_H
#define EARVIEW_TRACE_FILE_H

#include "runtime/trace/format.h"
#include "viewer/support/containers.h"

struct chunk {
    uint64_t start, data_start, end; /* offsets in the file */
    struct ear_chunk_header header;
    bool unreadable; /* its checksums are right, but its content was found not to decode */
    struct ear_column_header columns[];
};

struct trace_file {
    int descriptor;
    uint64_t size;
    struct ear_file_header header;
    LIST(struct chunk *) chunks;
    uint64_t damaged_bytes; /* in no whole chunk, or in an unreadable one */
};

/* Returns NULL, or a message that the caller frees. Either way the file must be closed. */
char *trace_file_open(struct trace_file *file, const char *path);
void trace_file_close(struct trace_file *file);

bool trace_file_read(const struct trace_file *file, uint64_t offset, void *bytes, size_t size);

/* Counts a chunk as damage. */
void trace_file_reject(struct trace_file *file, struct chunk *chunk);

/* NULL if the chunk lacks the column. */
const struct ear_column_header *chunk_column(const struct chunk *chunk, enum ear_column_id id);

#endif
