/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/output_file.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/support/containers.h"

static struct output_file *drafted;

static void remove_drafts(void)
{
    for (const struct output_file *file = drafted; file; file = file->next)
        unlink(file->draft);
}

static void end_on_signal(int number)
{
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_drafts_at_any_end(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    static bool arranged;
    if (arranged)
        return;
    arranged = true;
    atexit(remove_drafts);
    for (size_t index = 0; index < ARRAY_SIZE(endings); index++)
        if (signal(endings[index], end_on_signal) == SIG_IGN)
            signal(endings[index], SIG_IGN);
}

static char *cannot_write(const char *name, int error)
{
    return xasprintf("cannot write %s: %s", name, strerror(error));
}

bool is_same_file(const char *name, const char *other)
{
    struct stat first, second;
    return stat(name, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* The full name of a file that does not exist yet, or NULL if its folder does not either. */
static char *resolve_folder(const char *name)
{
    char *given = xasprintf("%.*s.", (int)(lbasename(name) - name), name);
    char *folder = realpath(given, NULL);
    free(given);
    return folder ? reconcat(folder, folder, "/", lbasename(name), NULL) : NULL;
}

static FILE *open_stream(struct output_file *file)
{
    if (strcmp(file->name, "-") == 0 || is_same_file(file->name, "/proc/self/fd/1"))
        return stdout;
    struct stat status;
    bool exists = stat(file->name, &status) == 0;
    if ((exists && !S_ISREG(status.st_mode)) || !*lbasename(file->name))
        return fopen(file->name, "we");
    file->path = exists ? realpath(file->name, NULL) : resolve_folder(file->name);
    if (!file->path)
        return NULL;
    remove_drafts_at_any_end();
    file->draft = concat(file->path, ".XXXXXX", NULL);
    file->next = drafted;
    drafted = file;
    int descriptor = mkstemp(file->draft);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

static void forget(struct output_file *file)
{
    for (struct output_file **link = &drafted; *link; link = &(*link)->next)
        if (*link == file) {
            *link = file->next;
            break;
        }
    free(file->draft);
    free(file->path);
}

char *output_file_open(struct output_file *file, const char *name)
{
    *file = (struct output_file){.name = name};
    file->stream = open_stream(file);
    if (file->stream)
        return NULL;
    char *error = cannot_write(name, errno);
    forget(file);
    return error;
}

bool output_file_write(void *file, const void *bytes, size_t size)
{
    struct output_file *output = file;
    if (!output->error && fwrite(bytes, 1, size, output->stream) != size)
        output->error = errno;
    return !output->error;
}

bool output_file_finish(struct output_file *file)
{
    if (file->stream) {
        if (ferror(file->stream) && !file->error)
            file->error = errno ? errno : EIO;
        if ((file->stream == stdout ? fflush : fclose)(file->stream) != 0 && !file->error)
            file->error = errno;
        file->stream = NULL;
    }
    return !file->error;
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
    if (output_file_finish(file) && file->draft && !error &&
        !((file->replaces || move_aside(file->path)) && rename(file->draft, file->path) == 0))
        file->error = errno;
    if (file->error) {
        free(error);
        error = cannot_write(file->name, file->error);
    }
    if (error && file->draft)
        unlink(file->draft);
    forget(file);
    return error;
}
