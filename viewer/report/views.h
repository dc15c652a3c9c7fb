/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview report --view: the tables that only the exact engine has. */
#ifndef EARVIEW_REPORT_VIEWS_H
#define EARVIEW_REPORT_VIEWS_H

#include "viewer/report/options.h"

/* Returns NULL, or a message that the caller frees. */
char *report_view(struct trace *trace, const struct options *options,
                  const struct selection *selection);

#endif
