/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that is left without instrumentation. Its regions still begin and end. */
#ifndef EAR_PLUGIN_EXCLUSIONS_H
#define EAR_PLUGIN_EXCLUSIONS_H

#include "plugin/gcc.h"

namespace ear
{

/* Each takes shell patterns, separated by commas. */
void exclude_functions(const char *patterns);
void exclude_files(const char *patterns);

bool is_excluded(tree function);

/* The opposite choice: functions of the user's own that are to be regions. */
void measure_functions(const char *patterns);
bool is_measured(tree function);

/* It was inlined from an excluded function. */
bool is_excluded(gimple *statement);

} // namespace ear

#endif
