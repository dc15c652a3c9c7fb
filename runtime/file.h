/* SPDX-License-Identifier: MIT */
/* Files that get their names only once they can be read, and never at another's cost. For the
   clerk's tasks. Names are relative to `folder`; a failure returns false and sets errno. */
#ifndef EAR_FILE_H
#define EAR_FILE_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/file_identity.h"

struct ear_file {
    struct ear_file_identity identity;
    int descriptor, folder;
    uint64_t size;
    char temporary[PATH_MAX + 32]; /* a draft's name, on a disk that has no files without one */
};

/* If `name` is a link to a regular file, makes it that file's name: the link is to stay. */
void ear_follow_link(int folder, char name[PATH_MAX]);

/* Opens an empty draft in the folder of `name`. */
bool ear_file_draft(struct ear_file *file, int folder, const char *name);

/* Opens a pipe or a device as it is. */
bool ear_file_open_stream(struct ear_file *file, int folder, const char *name);

/* Adds all the bytes, or none. */
bool ear_file_append(struct ear_file *file, const void *bytes, size_t size);

/* Names a draft. A file already there becomes NAME.1, NAME.2, ..., unless it is a trace that some
   process is still writing: that gives EBUSY. */
bool ear_file_publish(struct ear_file *draft, const char *name);

/* Puts a draft in the place of `old`, in one step. ESTALE if that has lost its name. */
bool ear_file_replace(struct ear_file *draft, const struct ear_file *old, const char *name);

/* A draft is gone with this. Does nothing to a file that is not open. */
bool ear_file_close(struct ear_file *file);

/* An id for this process's trace. It tells others where to look for the writer. */
void ear_make_run_id(uint8_t run_id[16]);

#endif
