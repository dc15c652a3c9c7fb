/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The lines of a source file that a trace names, made safe to show. */
#ifndef EARVIEW_TUI_SOURCE_FILE_H
#define EARVIEW_TUI_SOURCE_FILE_H

#include "viewer/trace/trace.h"

struct source_file {
    char *path;    /* where it was found, or else where the compiler had it */
    char *problem; /* why it could not be read; NULL if it was */
    bool newer;    /* than the run */
    struct timespec modified;
    LIST(char *) lines;
};

/* Looks where the compiler ran, then from the current folder, then beside the trace. */
struct source_file source_file_read(const struct trace *trace, const struct site *site);
void source_file_free(struct source_file *file);

/* This program has put a line into the file, with this number. Later reads allow for it. */
void source_file_note_new_line(const struct source_file *file, uint64_t number);

/* Where the site's line is now. */
uint64_t source_file_line_of(const struct source_file *file, const struct site *site);

/* Whether the site's line has one of the names that its expression does. */
bool source_file_fits(const struct source_file *file, const struct site *site);

#endif
