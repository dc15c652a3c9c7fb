/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names the instructions that the pmu engine sampled in code built without the plugin. */
#ifndef EARVIEW_TRACE_FOREIGN_SITES_H
#define EARVIEW_TRACE_FOREIGN_SITES_H

#include "viewer/trace/catalog.h"

/* Gives a site that has no function what its module's file says, if that is here and has the
   recorded build id. */
void name_foreign_sites(struct catalog *catalog);

#endif
