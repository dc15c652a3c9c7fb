/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/mark/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "viewer/support/order.h"
#include "viewer/support/output_file.h"

#define LARGEST_FILE_MIB 32
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* As for GCC, a line ends at LF, CR LF or a lone CR. */
static void split_lines(struct source *source)
{
    const char *text = source->bytes;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    while (*text) {
        struct source_line line = {.text = text, .length = strcspn(text, "\r\n")};
        text += line.length;
        line.ending = text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
        text += line.ending;
        LIST_ADD(source->lines, line);
    }
    LIST_ADD(source->lines, (struct source_line){.text = text});
}

static bool is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, path, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

char *source_read(struct source *source, const char *path)
{
    *source = (struct source){.path = xstrdup(path)};
    if (stat(path, &source->status) != 0)
        return xasprintf("cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(source->status.st_mode) || source->status.st_size > LARGEST_FILE_MIB << 20)
        return xasprintf("%s is not a regular file of at most %d MiB", path, LARGEST_FILE_MIB);
    FILE *in = fopen(path, "re");
    source->size = (size_t)source->status.st_size;
    source->bytes = xcalloc(source->size + 1, 1);
    bool is_read = in && fread(source->bytes, 1, source->size, in) == source->size;
    char *error = is_read ? NULL : xasprintf("cannot read %s: %s", path, strerror(errno));
    if (in)
        fclose(in);
    if (error)
        return error;
    if (strlen(source->bytes) != source->size)
        return xasprintf("%s has NUL bytes: it is binary or UTF-16, and GCC reads neither", path);

    split_lines(source);
    source->is_fixed_form = is_named(path, "*.@(f|for|ftn|fpp|f77)");
    source->is_fortran = source->is_fixed_form || is_named(path, "*.f@(90|95|03|08|18)");
    (source->is_fortran ? scan_fortran : scan_c)(source);
    LIST_SORT_BY(source->labels, .width = 1, .find_keys = find_own_key);
    return NULL;
}

void source_free(struct source *source)
{
    free(source->path);
    free(source->bytes);
    free(source->lines.items);
    free(source->labels.items);
}

/* Only root can give a file away; others can keep its group. */
static bool settle(FILE *out, const struct stat *like)
{
    int descriptor = fileno(out);
    return fflush(out) == 0 &&
           (fchown(descriptor, like->st_uid, like->st_gid) == 0 ||
            fchown(descriptor, (uid_t)-1, like->st_gid) == 0 || errno == EPERM) &&
           fchmod(descriptor, like->st_mode & ALLPERMS) == 0 && fsync(descriptor) == 0;
}

char *source_replace(const struct source *source, const char *bytes, size_t size)
{
    const struct stat *before = &source->status;
    struct stat now;
    if (stat(source->path, &now) != 0 || now.st_ino != before->st_ino ||
        now.st_size != before->st_size || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != before->st_mtim.tv_nsec)
        return xasprintf("%s has changed meanwhile; it is left as it is", source->path);
    if (!(now.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(source->path, W_OK) != 0)
        return xasprintf("%s is read-only", source->path);

    struct output_file file;
    char *error = output_file_open(&file, source->path);
    if (error)
        return error;
    file.replaces = true;
    if (output_file_write(&file, bytes, size) && !settle(file.stream, &now))
        file.error = errno;
    return output_file_close(&file, NULL);
}
