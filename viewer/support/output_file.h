/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file that appears whole or not at all, with mode 0600: it is written as a draft, which an exit
   or a signal removes. One already at its name is renamed NAME.1, NAME.2, ... Links are followed.
   A device, a pipe, and standard output (`-`, or by any name) are written to directly. */
#ifndef EARVIEW_SUPPORT_OUTPUT_FILE_H
#define EARVIEW_SUPPORT_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

struct output_file {
    const char *name;
    char *path;  /* one spelling for each file; NULL if written directly */
    char *draft; /* likewise NULL */
    FILE *stream;
    int error;
    bool replaces; /* set it to keep no older file */
    struct output_file *next;
};

/* Returns NULL, or a message that the caller frees; then there is nothing to close. */
char *output_file_open(struct output_file *file, const char *name);

/* An ear_chunk_sink. */
bool output_file_write(void *file, const void *bytes, size_t size);

/* Ends the writing, and says whether the file is whole. Closing does this too. */
bool output_file_finish(struct output_file *file);

/* Keeps the file unless there is an `error`, which it takes over. Returns NULL, or a message that
   the caller frees. */
char *output_file_close(struct output_file *file, char *error);

/* Whether both exist, and are one file. */
bool is_same_file(const char *name, const char *other);

#endif
