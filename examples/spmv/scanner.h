/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a text file as lines of words. A function that fails has printed "PATH:LINE: cause". */
#ifndef SPMV_SCANNER_H
#define SPMV_SCANNER_H

#include <stdbool.h>
#include <stdio.h>

struct scanner {
    const char *path;
    FILE *file;
    size_t line_number;
    char *buffer; /* up to a line feed, so several lines if they end in carriage returns */
    size_t capacity;
    char *next_line, *buffer_end;
    char *unread; /* the rest of the line */
    bool saw_binary;
};

/* "-" is standard input. */
bool scanner_open(struct scanner *scanner, const char *path);
void scanner_close(struct scanner *scanner);

/* Moves to the first word of the next line that has one. Where there is none it prints nothing:
   scanner_failed() tells whether the file ended, and scanner_reject_end() gives the cause. */
bool scanner_next_line(struct scanner *scanner);
bool scanner_failed(const struct scanner *scanner);

/* `choices` ends with NULL. Returns the index of the one that was read, in any case, or -1. */
int scanner_keyword(struct scanner *scanner, const char *what, const char *const *choices);
bool scanner_integer(struct scanner *scanner, const char *what, long low, long high, long *value);
/* The text of a finite number as strtod() takes it, or NULL. */
const char *scanner_real(struct scanner *scanner, const char *what);
/* A comment may follow the last word. */
bool scanner_line_end(struct scanner *scanner);

/* These always return false, for the caller to pass on. */
__attribute__((format(printf, 2, 3))) bool scanner_reject(const struct scanner *scanner,
                                                          const char *format, ...);
bool scanner_reject_end(const struct scanner *scanner, const char *expected);

#endif
