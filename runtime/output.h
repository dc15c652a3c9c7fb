/* SPDX-License-Identifier: MIT */
/* The trace's file. For one thread at a time, while the clerk runs. A failure returns false and
   stops the run. */
#ifndef EAR_OUTPUT_H
#define EAR_OUTPUT_H

#include "runtime/trace/encode.h"

/* Notes where the program started. A forked child calls it to forget its parent's file. */
void ear_output_prepare(void);

/* Creates the trace with its header. A file already there is renamed, never replaced. */
bool ear_output_open(struct ear_encoder *encoder);
bool ear_output_is_open(void);

/* An ear_chunk_sink. What would pass EAR_MAX_SIZE is kept aside for a rewrite. */
bool ear_output_write(void *unused, const void *bytes, size_t size);

/* Moves a staged trace to its place, where it goes on. */
bool ear_output_unstage(void);

/* Unstages it too. The last writes can fail only now on a network disk. */
bool ear_output_close(void);

/* As the user should type it, in the folder where the program started. */
const char *ear_output_name(void);
uint64_t ear_output_size(void);

/* The traces that forked descendants have begun. */
uint32_t ear_output_child_traces(void);

enum ear_fullness { EAR_HAS_ROOM, EAR_NEARLY_FULL, EAR_OVERFLOWING };
enum ear_fullness ear_output_fullness(void);

/* A rewrite goes to a draft, while the trace may still be added to. */
bool ear_output_begin_draft(struct ear_encoder *draft_encoder);
bool ear_output_write_draft(void *unused, const void *bytes, size_t size);

/* Reads what has been written, all of which ear_output_size counts. */
bool ear_output_read(uint64_t offset, void *bytes, size_t size);

/* The draft takes the trace's place. If it too is over the limit, it does so only for
   ear_output_read. */
bool ear_output_end_draft(void);

#endif
