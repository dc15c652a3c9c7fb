/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a stream moves through memory. */
#ifndef EARVIEW_FINDINGS_PATTERN_H
#define EARVIEW_FINDINGS_PATTERN_H

#include "viewer/findings/footprint.h"

struct survey;
struct stream;

enum motion {
    MOTION_UNKNOWN,    /* too few samples, or none that show it */
    MOTION_SEQUENTIAL, /* or still */
    MOTION_STRIDED,    /* by a line or more */
    MOTION_SCATTERED,
    MOTION_MIXED
};

struct pattern {
    enum motion motion;
    size_t bursts;
    uint64_t stride; /* the commonest, either way; 0: none, or not known */
    double run;      /* of a strided walk: the steps before it turns back */
    double far;      /* the share of its steps that are long and irregular */
    double size;     /* mean bytes an access */
    double line_use; /* mean bytes of each line that are used together; 0: not known */
    /* Shares of its accesses; see struct visit. */
    double new_lines, crowded, missed, walked;
    /* Bytes: all that it touches, and what its busiest thread does, by lines and by pages. */
    double footprint, reach, page_reach;
    bool has_columns; /* a strided walk goes over the lines again, at other offsets */
};

struct pattern pattern_of(const struct survey *survey, const struct stream *stream);

#endif
