/* SPDX-License-Identifier: MIT */
/* A program may close a descriptor of ours and reuse its number. */
#ifndef EAR_FILE_IDENTITY_H
#define EAR_FILE_IDENTITY_H

#include <stdbool.h>
#include <sys/stat.h>

struct ear_file_identity {
    bool is_open;
    dev_t device;
    ino_t inode;
};

static inline struct ear_file_identity ear_identify_file(int descriptor)
{
    struct stat status = {0};
    bool is_open = fstat(descriptor, &status) == 0;
    return (struct ear_file_identity){is_open, status.st_dev, status.st_ino};
}

static inline bool ear_is_same_file(int descriptor, struct ear_file_identity known)
{
    struct ear_file_identity now = ear_identify_file(descriptor);
    return now.is_open && known.is_open && now.device == known.device && now.inode == known.inode;
}

#endif
