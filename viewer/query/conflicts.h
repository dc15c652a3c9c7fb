/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Conflicts among samples: for each sampled address or line, the threads that read it, less one.
   They grow with the number of samples, so compare only runs with equal sampling periods. */
#ifndef EARVIEW_QUERY_CONFLICTS_H
#define EARVIEW_QUERY_CONFLICTS_H

#include "viewer/query/query.h"

/* Gives the result's rows their conflicts, unless it has counted ones. Reads every selected sample;
   the selection is the result's own. */
void result_sample_conflicts(struct result *result, struct trace *trace,
                             const struct selection *selection);

#endif
