/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One HTML page that needs no other file and no network: findings, a zoomable histogram with a heat
   map, and tables. Everything from the trace is in it as JSON, which page.js shows as text. */
#ifndef EARVIEW_HTML_PAGE_H
#define EARVIEW_HTML_PAGE_H

#include <stdio.h>

#include "viewer/query/filter.h"

/* `selection` is the compiled `filter`. */
void html_write(struct trace *trace, const struct filter *filter, const struct selection *selection,
                FILE *out);

#endif
