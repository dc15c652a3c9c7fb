/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sentences that reports and screens share. */
#ifndef EARVIEW_REPORT_SENTENCES_H
#define EARVIEW_REPORT_SENTENCES_H

#include "viewer/query/filter.h"

/* How much of the run the trace speaks for. The caller frees the text. */
char *describe_coverage(const struct trace *trace);

/* The lines that a text report starts with. `selected` counts samples, and can be NOT_KNOWN. */
void print_opening(const struct trace *trace, const struct filter *filter, uint64_t selected);

/* For a result that is `partial`. */
#define SUMMARY_ONLY_MESSAGE                                                                       \
    "this needs single samples, and the trace was merged with --summary-only"

/* Why a result has no rows. */
const char *describe_emptiness(const struct trace *trace);

/* Without its folder; never NULL. */
const char *program_name(const struct trace *trace);

#endif
