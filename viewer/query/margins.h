/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Confidence intervals. Samples are drawn in bursts, so the burst and not the sample is taken as
   the independent draw. */
#ifndef EARVIEW_QUERY_MARGINS_H
#define EARVIEW_QUERY_MARGINS_H

#include "viewer/query/query.h"

/* Finds for each row the half-width of a 95% interval around each measure, as far as it can. The
   selection is the result's own. A counted result gets none. */
void result_find_margins(struct result *result, struct trace *trace,
                         const struct selection *selection);

/* NAN if it is not known. */
double row_margin(const struct row *row, enum column measure);

#endif
