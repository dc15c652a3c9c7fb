/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An open trace: its catalog in memory, and an index of its samples, which stay on disk. It can
   be made of several files, which then read as their merge would. */
#ifndef EARVIEW_TRACE_TRACE_H
#define EARVIEW_TRACE_TRACE_H

#include "viewer/trace/catalog.h"

struct segment {
    struct chunk *samples;
    struct chunk *sums; /* NULL if they were lost */
};

struct trace {
    const char *path; /* of the first file */
    LIST(struct trace_file *) files;
    struct decoder *decoder;
    struct catalog catalog;
    LIST(struct segment) segments;
    chunk_list tables; /* the chunks of TOTALS, REUSE and the like */
    uint64_t samples;
    uint64_t summarized;       /* those of the samples of which a merge kept only sums */
    column_set sample_columns; /* that any samples have */
    bool counted;              /* every file with samples has TOTALS */
    bool concluded; /* and CONFLICTS, which with the tables from REUSE on comes at a normal end */

    /* Optional. Long scans call it on the caller's thread about every 20 ms, with the share that is
       done. Returning false sets `cancelled`. */
    bool (*progress)(void *context, double done);
    void *progress_context;
    /* Scans end at once, and queries give no rows, until the caller clears it. */
    _Atomic bool cancelled;
};

/* These return NULL, or a message that the caller frees; then there is nothing to close. The paths
   must outlive the trace. Files of unlike measurements are refused. */
char *trace_open(struct trace *trace, const char *path);
char *trace_open_all(struct trace *trace, const char *const *paths, size_t count);
void trace_close(struct trace *trace);

/* The columns that any chunk of one of the `tables` has; 0 if there is no such chunk. */
column_set trace_table_columns(const struct trace *trace, enum ear_table table);

/* Whether an INFO key has that value, as in trace_is(trace, "engine", "exact"). */
bool trace_is(const struct trace *trace, const char *setting, const char *value);

/* The same for several files as for their merge. */
#define TRACE_ID_SIZE sizeof((struct ear_file_header *)0)->run_id
void trace_id(const struct trace *trace, uint8_t id[TRACE_ID_SIZE]);

uint64_t trace_size(const struct trace *trace);
uint64_t trace_damaged_bytes(const struct trace *trace);
bool trace_is_complete(const struct trace *trace);

/* Says what is wrong with which file, in a message that the caller frees; NULL if the trace is
   complete, and its ranks are of one job. Queries can find more damage, so ask after them. */
char *trace_warning(const struct trace *trace);

#endif
