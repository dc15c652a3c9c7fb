/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether threads divide a stream's memory between them. */
#ifndef EARVIEW_FINDINGS_PARTITION_H
#define EARVIEW_FINDINGS_PARTITION_H

#include "viewer/findings/survey.h"

/* Whether several threads each keep to a contiguous part of their own, within one block. */
bool is_partitioned(const struct survey *survey, const struct stream *stream);

#endif
