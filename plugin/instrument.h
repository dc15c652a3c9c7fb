/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The two ways to make a function sampleable. Each leaves the SSA form to be updated. */
#ifndef EAR_PLUGIN_INSTRUMENT_H
#define EAR_PLUGIN_INSTRUMENT_H

#include "plugin/callees.h"

namespace ear
{

/* Keeps the optimized code as the fast copy, and adds an instrumented copy beside it. */
Summary instrument_with_copies(function *fn);

/* For a function that cannot be copied: tests for a selected unit before each access. */
Summary instrument_in_place(function *fn);

} // namespace ear

#endif
