/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where regions, teams and epochs begin and end. */
#ifndef EAR_PLUGIN_REGIONS_H
#define EAR_PLUGIN_REGIONS_H

#include "plugin/gcc.h"

namespace ear
{

/* The functions that stand for hooks during optimization. Garbage-collector roots. */
extern tree begin_function, end_function, name_function;

/* Turns each pair of markers, and a measured function, into calls, with the end on every way out,
   and replaces the calls of eartrace.h. Before lowering. */
void scope_marked_regions(function *fn);

/* Whether the thread may be in another region after this statement. */
bool begins_region(gimple *statement);
bool ends_region(gimple *statement);

/* The outlined body, if this statement runs a parallel construct. */
tree parallel_body(gimple *statement);

void add_region_hooks(function *fn, bool is_parallel_body);

} // namespace ear

#endif
