/* SPDX-License-Identifier: MIT */
#include "runtime/text_file.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void ear_read_lines(const char *path, void (*take)(const char *line, void *context), void *context)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    struct ear_line line;
    char bytes[4096];
    size_t length = 0;
    for (ssize_t count = 0; (count = read(file, bytes, sizeof bytes)) > 0;) {
        for (const char *byte = bytes; byte < bytes + count; byte++) {
            if (*byte == '\n') {
                line.text[length] = '\0';
                take(line.text, context);
                length = 0;
            } else if (length + 1 < sizeof line.text) {
                line.text[length++] = *byte;
            }
        }
    }
    close(file);
}

static void keep_first(const char *text, void *context)
{
    struct ear_line *line = context;
    if (!line->text[0])
        snprintf(line->text, sizeof line->text, "%s", text);
}

struct ear_line ear_first_line(const char *path, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, path);
    vsnprintf(name, sizeof name, path, arguments);
    va_end(arguments);
    struct ear_line line = {""};
    ear_read_lines(name, keep_first, &line);
    return line;
}
