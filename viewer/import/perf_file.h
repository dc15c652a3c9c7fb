/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the layout of a perf.data file: plain or piped, compressed or not. */
#ifndef EARVIEW_IMPORT_PERF_FILE_H
#define EARVIEW_IMPORT_PERF_FILE_H

#include <stdint.h>

#include <libiberty/splay-tree.h>
#include <linux/perf_event.h>

#include "viewer/import/span.h"

/* Records that perf adds to the kernel's. */
enum perf_own_record {
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_TIME_CONVERSION = 79,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_2 = 83
};

struct perf_event {
    struct perf_event_attr attr;
    char *name; /* NULL: not known */
};

/* A zeroed one is empty. */
struct perf_file {
    LIST(struct perf_event) events;
    splay_tree event_by_id, build_id_by_path;
    char *host;
    /* In the file's order. Each holds its header, and an AUXTRACE record its data too. */
    LIST(struct span) records;
    LIST(void *) inflated;
    bool is_cut; /* there were more, which cannot be read */
};

/* `contents` must outlive the file. Returns NULL, or a message that the caller frees. Close the
   file either way. */
char *perf_file_read(struct perf_file *file, struct span contents);
void perf_file_close(struct perf_file *file);

static inline struct perf_event_header perf_header(struct span record)
{
    return (struct perf_event_header){span_u32(record, 0), (uint16_t)span_number(record, 4, 2),
                                      (uint16_t)span_number(record, 6, 2)};
}

/* The event that wrote one of the kernel's records. NULL for a sample of none. */
const struct perf_event *perf_event_of(const struct perf_file *file, struct span record);

/* Where and when one of the kernel's records was written; 0 for what it does not say. */
struct perf_stamp {
    uint64_t time;
    uint32_t process, thread, core;
};
struct perf_stamp perf_stamp_of(const struct perf_file *file, struct span record);

/* In hexadecimal; NULL if the file has none for this path. */
const char *perf_build_id(const struct perf_file *file, const char *path);

/* The caller frees it. */
char *perf_build_id_text(struct span build_id);

#endif
