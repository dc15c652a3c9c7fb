/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the whole chunks of a trace file, verifying every checksum. */
#ifndef EARVIEW_TRACE_FILE_H
#define EARVIEW_TRACE_FILE_H

#include <sys/types.h>

#include "runtime/trace/format.h"
#include "viewer/trace/renumbering.h"

struct chunk {
    struct trace_file *file;
    uint64_t start, data_start, end; /* offsets in the file */
    struct ear_chunk_header header;
    bool unreadable; /* its checksums are right, but its content was found not to decode */
    struct ear_column_header columns[];
};

typedef LIST(struct chunk *) chunk_list;

struct trace_file {
    const char *path;
    int descriptor; /* -1 once it is released */
    dev_t device;
    ino_t inode;
    uint64_t size;
    struct ear_file_header header;
    chunk_list chunks;
    _Atomic uint64_t damaged_bytes; /* in no whole chunk, or in an unreadable one */

    /* If it is one of several files that are read as one trace: */
    bool renumbered;
    uint64_t thread_count;
    uint64_t covered_ns; /* of its mean process; or NOT_KNOWN */
    renumbering sites, objects, regions, processes;
};

/* The process of the rows that name none. */
#define ONLY_PROCESS 1

/* Returns NULL, or a message that the caller frees. Either way the file must be closed. */
char *trace_file_open(struct trace_file *file, const char *path);
void trace_file_close(struct trace_file *file);

/* Gives up the descriptor; readers then open one of their own. */
void trace_file_release(struct trace_file *file);

/* -1 if the path no longer leads to the same file. */
int trace_file_reopen(const struct trace_file *file);

bool trace_file_has_end(const struct trace_file *file);

bool read_at(int descriptor, uint64_t offset, void *bytes, size_t size);

/* Counts a chunk as damage. */
void chunk_reject(struct chunk *chunk);

/* NULL if the chunk lacks the column. */
const struct ear_column_header *chunk_column(const struct chunk *chunk, enum ear_column_id id);

/* NULL if the column's values are to be taken as they are. */
const renumbering *chunk_renumbering(const struct chunk *chunk, enum ear_column_id id);

#endif
