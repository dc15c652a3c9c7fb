/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile in reports: by itself as a call graph, or as more columns beside the samples. */
#ifndef EARVIEW_REPORT_CALLS_H
#define EARVIEW_REPORT_CALLS_H

#include "viewer/profile/profile.h"
#include "viewer/report/printer.h"

#define CALLS_TITLE "Calls, time, counters and energy, with those of nested regions:"

/* Whether the keys are the region and perhaps the thread and rank, and a profile can answer. */
bool calls_fit(const struct trace *trace, const struct query *query,
               const struct selection *selection);

struct profile_query calls_query(const struct options *options, enum profile_grouping grouping);

/* People get the figures that are known, and programs all. A NULL row is all unknown. */
void add_figure_columns(struct printer *printer, const struct profile *profile);
void add_figures(struct printer *printer, const struct profile *profile,
                 const struct profile_row *row);

/* Without its unit if the value shows that, and indented by its depth; for the caller to free. */
char *figure_title(const struct profile *profile, enum figure figure);
char *indented_name(const struct profile_row *row);

/* --view calls. Returns NULL, or a message that the caller frees. */
char *report_calls(struct trace *trace, const struct options *options,
                   const struct selection *selection);

void print_call_graph(struct trace *trace, const struct options *options,
                      const struct selection *selection);

#endif
