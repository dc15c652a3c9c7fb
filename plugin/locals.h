/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells the runtime where a function's arrays and structs lie on the stack. */
#ifndef EAR_PLUGIN_LOCALS_H
#define EAR_PLUGIN_LOCALS_H

#include "plugin/gcc.h"

namespace ear
{

/* None, if the function may be too brief to pay for it. Ask before its blocks are copied. */
std::vector<tree> arrays_worth_naming(function *fn);

void name_local_arrays(function *fn, const std::vector<tree> &arrays);

} // namespace ear

#endif
