/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A source file, byte for byte, with what a scanner has found out about each line. */
#ifndef EARVIEW_MARK_SOURCE_H
#define EARVIEW_MARK_SOURCE_H

#include <sys/stat.h>

#include "viewer/support/containers.h"

enum marker { MARKER_NONE, MARKER_BEGIN, MARKER_END, MARKER_CONTINUED };

struct source_line {
    const char *text;
    size_t length, ending; /* the bytes before its line ending, and those of that */
    enum marker marker;
    bool has_code, is_jump_target;
    /* A directive that belongs to the statement after it, or before it. */
    bool leads, trails;

    /* The rest is about the gap before the line. */
    bool is_between_statements;
    uint32_t block;  /* 0: it takes no statements */
    uint32_t branch; /* of the conditional or the marked region around it */
};

/* Where a label stands, or a goto names it. */
struct label {
    uint64_t key; /* a hash of its name and its function */
    size_t line;
    bool is_jump;
};

struct source {
    char *path, *bytes;
    struct stat status;
    size_t size;
    bool is_fortran, is_fixed_form;
    LIST(struct source_line) lines; /* and an empty one, after the last */
    LIST(struct label) labels;      /* in order of their keys */
};

/* Returns NULL, or a message that the caller frees. Free the source either way. */
char *source_read(struct source *source, const char *path);
void source_free(struct source *source);

/* Replaces the file at once, keeping its mode and owner. Returns NULL, or a message. */
char *source_replace(const struct source *source, const char *bytes, size_t size);

/* For scanners. Blocks and branches are nests: each has a number that no other has. */
struct nest {
    uint32_t outer;
    int kind;
    size_t detail;
};
typedef LIST(struct nest) nest_list;

static inline uint32_t nest_add(nest_list *nests, struct nest nest)
{
    LIST_ADD(*nests, nest);
    return (uint32_t)nests->count - 1;
}

void scan_c(struct source *source);
void scan_fortran(struct source *source);

#endif
