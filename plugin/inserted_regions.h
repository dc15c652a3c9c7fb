/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Regions that the parser does not see: those of the argument `region`, and Fortran's `!$ear`. */
#ifndef EAR_PLUGIN_INSERTED_REGIONS_H
#define EAR_PLUGIN_INSERTED_REGIONS_H

#include "plugin/gcc.h"

namespace ear
{

/* FILE:FROM-TO, FILE:LINE or FUNCTION; several with commas between. */
void request_regions(const char *list);

/* Adds their markers. Before lowering. */
void insert_regions(function *fn);

/* Warns of lines in this file that held no code. */
void report_unused_regions();

} // namespace ear

#endif
