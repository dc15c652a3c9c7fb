/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The points after which another thread may use, or free, what this one has touched. A thread that
   logs its accesses must account for them there. */
#ifndef EAR_PLUGIN_HAND_OVERS_H
#define EAR_PLUGIN_HAND_OVERS_H

#include "plugin/gcc.h"

namespace ear
{

void add_hand_over_hooks(function *fn);

} // namespace ear

#endif
