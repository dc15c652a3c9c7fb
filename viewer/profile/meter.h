/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The log of an external power meter, as CSV: a time stamp, and watts for each component. */
#ifndef EARVIEW_PROFILE_METER_H
#define EARVIEW_PROFILE_METER_H

#include "viewer/profile/profile.h"

/* A NULL path gives no stretches. A log that does not cover the trace's regions is refused. Returns
   NULL, or a message that the caller frees. Either way, free the items. */
char *meter_read(stretch_list *stretches, const char *path, struct trace *trace);

#endif
