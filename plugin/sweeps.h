/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the counted loops that runtime/abi.h calls sweeps. */
#ifndef EAR_PLUGIN_SWEEPS_H
#define EAR_PLUGIN_SWEEPS_H

#include "plugin/gcc.h"

namespace ear
{

/* The accesses of each iteration, or 0 if the loop is not known to be a sweep. */
unsigned count_sweep_sites(class loop *loop);

} // namespace ear

#endif
