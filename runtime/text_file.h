/* SPDX-License-Identifier: MIT */
/* Reads the kernel's text files without using the program's heap. Not for hooks. */
#ifndef EAR_TEXT_FILE_H
#define EAR_TEXT_FILE_H

struct ear_line {
    char text[1024];
};

/* Without its newline; empty if there is none. The path is a format. */
__attribute__((format(printf, 1, 2))) struct ear_line ear_first_line(const char *path, ...);

/* Longer lines are cut. */
void ear_read_lines(const char *path, void (*take)(const char *line, void *context), void *context);

#endif
