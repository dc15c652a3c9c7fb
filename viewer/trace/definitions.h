/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the tables that define ids. */
#ifndef EARVIEW_TRACE_DEFINITIONS_H
#define EARVIEW_TRACE_DEFINITIONS_H

#include "viewer/trace/catalog.h"

/* Fills an empty catalog, which is then to be finished or joined to another. */
void definitions_read(struct catalog *catalog, struct trace_file *file, struct decoder *decoder);

#endif
