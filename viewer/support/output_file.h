/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file that appears whole or not at all, with mode 0600. One already at its name is renamed
   NAME.1, NAME.2, ... A device or a pipe is written to directly. */
#ifndef EARVIEW_SUPPORT_OUTPUT_FILE_H
#define EARVIEW_SUPPORT_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

struct output_file {
    const char *path;
    char *temporary; /* NULL if written directly */
    FILE *stream;
    int error;
};

/* Returns NULL, or a message that the caller frees; then there is nothing to close. */
char *output_file_open(struct output_file *file, const char *path);

/* An ear_chunk_sink. */
bool output_file_write(void *file, const void *bytes, size_t size);

/* Keeps the file unless there is an `error`, which it takes over. Returns NULL, or a message that
   the caller frees. */
char *output_file_close(struct output_file *file, char *error);

#endif
