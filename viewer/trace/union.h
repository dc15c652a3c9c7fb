/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Joins the catalogs of several files by name. All share their `texts`. */
#ifndef EARVIEW_TRACE_UNION_H
#define EARVIEW_TRACE_UNION_H

#include "viewer/support/numbering.h"
#include "viewer/trace/catalog.h"

/* The value of a setting on which the files disagree. */
#define MIXED_SETTING "mixed"

/* Set `catalog` in a zeroed union to start. */
struct catalog_union {
    struct catalog *catalog;
    struct numbering modules, sites, objects, regions;
};

/* Adds `part`, the catalog of `file`, and has the file's ids renumbered from now on. */
void union_add(struct catalog_union *joined, const struct catalog *part, struct trace_file *file);

/* Leaves the catalog. */
void union_free(struct catalog_union *joined);

/* NULL if the figures of the two can be added and compared; or else how they differ, for the
   caller to free. */
char *describe_unlikeness(const struct catalog *a, const struct catalog *b);

#endif
