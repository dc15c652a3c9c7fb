/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds which lines, objects and regions of two versions of a program are the same, though their
   names hold line numbers and an edit may have moved them. */
#ifndef EARVIEW_DIFF_MATCHING_H
#define EARVIEW_DIFF_MATCHING_H

#include "viewer/query/query.h"
#include "viewer/support/numbering.h"

enum side { SIDE_OLD, SIDE_NEW, SIDES };

struct matching {
    struct numbering names;    /* of each side */
    LIST(uint64_t) identities; /* by name; equal for a matched pair */
};

/* The trace is made of two files, the old one first. */
struct matching matching_find(const struct trace *trace);
void matching_free(struct matching *matching);

/* As query_identity(), but equal for places of the two sides that match. */
uint64_t matched_identity(struct matching *matching, const struct query *query, enum side side,
                          const struct place *place);

#endif
