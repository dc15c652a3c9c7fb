/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, it makes the disk look like a cluster's: no locks, and no files without a name. HOST
   sets the host's name. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int flock(int file, int operation)
{
    (void)file, (void)operation;
    errno = ENOSYS;
    return -1;
}

int openat(int folder, const char *name, int flags, ...)
{
    errno = EOPNOTSUPP;
    if ((flags & O_TMPFILE) == O_TMPFILE)
        return -1;
    return (int)syscall(SYS_openat, folder, name, flags, 0600);
}

int gethostname(char *name, size_t size)
{
    const char *host = getenv("HOST");
    snprintf(name, size, "%s", host ? host : "here");
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
