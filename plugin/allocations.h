/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names heap blocks after the variables that receive them. */
#ifndef EAR_PLUGIN_ALLOCATIONS_H
#define EAR_PLUGIN_ALLOCATIONS_H

#include "plugin/gcc.h"

namespace ear
{

/* After each call that may hand back a fresh block, adds the code that puts the receiver's id in
   the block's tag. Callers do so later than callees, so the outermost name stands. Returns whether
   the function may itself hand back a fresh block. */
bool name_allocations(function *fn, bool may_allocate_again);

/* The second argument above. Ask before the function's blocks are copied. */
bool may_allocate_twice(function *fn);

} // namespace ear

#endif
