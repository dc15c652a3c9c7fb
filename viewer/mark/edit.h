/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds and removes a source's markers, and keeps every other byte. Lines count from 1. Functions
   that return a text return NULL, or a message; the caller frees either. */
#ifndef EARVIEW_MARK_EDIT_H
#define EARVIEW_MARK_EDIT_H

#include "viewer/mark/source.h"

struct line_range {
    size_t from, to;
};

/* Takes in the directives of the range's first and last statements, or says why it is no region. */
char *fit_region(const struct source *source, struct line_range *range);

char *check_region_name(const char *name);

/* The marker's line, without its ending. A begin may have a name. */
char *marker_text(const struct source *source, enum marker marker, const char *name);

/* For a range that fits. */
void write_marked(const struct source *source, struct line_range range, const char *name,
                  FILE *out);

/* Leaves out the regions that have a marker in the range, or else the innermost one around it.
   Returns their number. */
size_t write_unmarked(const struct source *source, struct line_range range, FILE *out);

#endif
