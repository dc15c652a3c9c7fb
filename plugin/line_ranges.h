/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the statements that a range of lines stands for. */
#ifndef EAR_PLUGIN_LINE_RANGES_H
#define EAR_PLUGIN_LINE_RANGES_H

#include "plugin/pragma.h"

namespace ear
{

/* Puts markers round the statements in these lines of the function's file, and round as many more
   as leave no other way in. From line 0 is the whole function. False if there are none. */
bool mark_lines(function *fn, unsigned from, unsigned to, const Region &region);

} // namespace ear

#endif
