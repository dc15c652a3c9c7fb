/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/source_file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "viewer/support/text.h"

#define LARGEST_FILE_MIB 32
#define LONGEST_LINE 512 /* bytes shown */
#define TAB_WIDTH 8
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct new_line {
    char *path;
    uint64_t number;
    bool file_was_newer;
};

static LIST(struct new_line) new_lines; /* oldest first */

void source_file_note_new_line(const struct source_file *file, uint64_t number)
{
    LIST_ADD(new_lines, (struct new_line){xstrdup(file->path), number, file->newer});
}

uint64_t source_file_line_of(const struct source_file *file, const struct site *site)
{
    uint64_t number = site->line_number;
    for (size_t index = 0; index < new_lines.count; index++)
        number += text_equal(new_lines.items[index].path, file->path) &&
                  number >= new_lines.items[index].number;
    return number;
}

static char *clean_line(const char *text, size_t length)
{
    char clean[LONGEST_LINE + TAB_WIDTH + 1];
    size_t used = 0;
    for (size_t index = 0; index < length && used < LONGEST_LINE; index++) {
        char byte = text[index];
        do
            clean[used++] = (char)(byte == '\t' || byte == '\f' || !byte ? ' ' : byte);
        while (byte == '\t' && used % TAB_WIDTH);
    }
    clean[used] = '\0';
    text_sanitize(clean, false);
    return xstrdup(clean);
}

/* As for GCC, a line ends at LF, CR LF or a lone CR. */
static void split_lines(struct source_file *file, const char *text, size_t size)
{
    const char *end = text + size;
    if (size >= strlen(BYTE_ORDER_MARK) && !memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        text += strlen(BYTE_ORDER_MARK);
    while (text < end) {
        const char *stop = text;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        LIST_ADD(file->lines, clean_line(text, (size_t)(stop - text)));
        text = stop + (end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n') + (stop < end);
    }
}

/* Returns NULL, or why not. */
static char *read_lines(struct source_file *file, const char *path, uint64_t start_time)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return xstrdup(strerror(errno));
    if (!S_ISREG(status.st_mode))
        return xstrdup("Not a regular file");
    if (status.st_size > LARGEST_FILE_MIB << 20)
        return xasprintf("Larger than %d MiB", LARGEST_FILE_MIB);
    FILE *in = fopen(path, "r");
    if (!in)
        return xstrdup(strerror(errno));
    char *text = xmalloc((size_t)status.st_size + 1);
    split_lines(file, text, fread(text, 1, (size_t)status.st_size, in));
    free(text);
    fclose(in);
    file->newer = (uint64_t)status.st_mtime > start_time;
    file->modified = status.st_mtim;
    for (size_t index = 0; index < new_lines.count; index++)
        if (text_equal(new_lines.items[index].path, path))
            file->newer = new_lines.items[index].file_was_newer;
    return NULL;
}

struct source_file source_file_read(const struct trace *trace, const struct site *site)
{
    bool relative = site->directory && site->file[0] != '/';
    int folder_length = (int)(lbasename(trace->path) - trace->path);
    char *paths[] = {concat(relative ? site->directory : "", relative ? "/" : "", site->file, NULL),
                     xstrdup(site->file),
                     xasprintf("%.*s%s", folder_length, trace->path, site->file),
                     xasprintf("%.*s%s", folder_length, trace->path, lbasename(site->file))};
    uint64_t start_time = catalog_number(&trace->catalog, "start_time");
    struct source_file file = {0};
    file.problem = read_lines(&file, paths[0], start_time);
    size_t found = 0;
    for (size_t index = 1; file.problem && index < ARRAY_SIZE(paths); index++) {
        char *problem = read_lines(&file, paths[index], start_time);
        if (!problem) {
            free(file.problem);
            file.problem = NULL;
            found = index;
        }
        free(problem);
    }
    file.path = xstrdup(paths[found]);
    for (size_t index = 0; index < ARRAY_SIZE(paths); index++)
        free(paths[index]);
    return file;
}

void source_file_free(struct source_file *file)
{
    for (size_t index = 0; index < file->lines.count; index++)
        free(file->lines.items[index]);
    free(file->lines.items);
    free(file->path);
    free(file->problem);
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* In any letter case, for Fortran. */
static bool has_name(const char *line, const char *name, size_t length)
{
    for (const char *at = line; *at; at++)
        if ((at == line || !is_in_name(at[-1])) && strncasecmp(at, name, length) == 0 &&
            !is_in_name(at[length]))
            return true;
    return false;
}

bool source_file_fits(const struct source_file *file, const struct site *site)
{
    uint64_t number = source_file_line_of(file, site);
    if (number - 1 >= file->lines.count)
        return false;
    bool named = false;
    for (const char *name = site->expression ? site->expression : ""; *name;) {
        size_t length = 0;
        while (is_in_name(name[length]))
            length++;
        if (length > 0 && has_name(file->lines.items[number - 1], name, length))
            return true;
        named |= length > 0;
        name += MAX(length, 1);
    }
    return !named;
}
