/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/output_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/support/containers.h"

static char *cannot_write(const char *path, int error)
{
    return xasprintf("cannot write %s: %s", path, strerror(error));
}

char *output_file_open(struct output_file *file, const char *path)
{
    *file = (struct output_file){.path = path};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        file->stream = fopen(path, "we");
    } else {
        file->temporary = concat(path, ".XXXXXX", NULL);
        int descriptor = mkstemp(file->temporary);
        file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    }
    if (file->stream)
        return NULL;
    char *error = cannot_write(path, errno);
    free(file->temporary);
    return error;
}

bool output_file_write(void *file, const void *bytes, size_t size)
{
    struct output_file *output = file;
    if (!output->error && fwrite(bytes, 1, size, output->stream) != size)
        output->error = errno;
    return !output->error;
}

static bool move_aside(const char *path)
{
    char *older = NULL;
    struct stat status;
    for (unsigned number = 1; !older || lstat(older, &status) == 0; number++) {
        free(older);
        older = xasprintf("%s.%u", path, number);
    }
    bool is_free = rename(path, older) == 0 || errno == ENOENT;
    free(older);
    return is_free;
}

char *output_file_close(struct output_file *file, char *error)
{
    if (ferror(file->stream) && !file->error)
        file->error = EIO;
    if (fclose(file->stream) != 0 && !file->error)
        file->error = errno;
    if (file->temporary && !error && !file->error &&
        !(move_aside(file->path) && rename(file->temporary, file->path) == 0))
        file->error = errno;
    if (file->error) {
        free(error);
        error = cannot_write(file->path, file->error);
    }
    if (error && file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    return error;
}
