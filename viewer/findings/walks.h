/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a stream with a stride of a line or more does to the caches. */
#ifndef EARVIEW_FINDINGS_WALKS_H
#define EARVIEW_FINDINGS_WALKS_H

#include "viewer/findings/survey.h"

/* The first access to each row is strided too, but another stream then uses its line. */
bool leads_rows(const struct survey *survey, const struct stream *stream);

/* Single samples do not show where a walk turns back. In a tile, most of them hit. */
bool may_be_tiled(const struct survey *survey, const struct stream *stream);

/* Whether it is such a walk, and leaves most of each line unused. */
bool wastes_lines(const struct survey *survey, const struct stream *stream);

/* The cache that it takes up before it comes back to a line: as it is, or if it reached all sets.
 */
double walk_size(const struct survey *survey, const struct stream *stream, bool is_padded);

/* Its latency or, since a prefetcher can hide that, its traffic. */
double walk_cost(const struct survey *survey, const struct stream *stream);

#endif
