/* SPDX-License-Identifier: MIT */
/* The trace's file. */
#ifndef EAR_OUTPUT_H
#define EAR_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns false, having said why, if it cannot. A file already there is renamed, never replaced. */
bool ear_output_open(void);

/* An ear_chunk_sink. A failure stops the run. */
bool ear_output_write(void *unused, const void *bytes, size_t size);

/* Returns false if the last writes failed only now, as they can on a network disk. */
bool ear_output_close(void);

/* As the user should type it, in the folder where the program started. */
const char *ear_output_name(void);
uint64_t ear_output_size(void);

/* The MPI rank that the launcher gave this process, or NULL. */
const char *ear_rank(void);

#endif
