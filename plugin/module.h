/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef EAR_PLUGIN_MODULE_H
#define EAR_PLUGIN_MODULE_H

#include "plugin/gcc.h"

namespace ear
{

/* Writes what the linker keeps once for each module: the thread's state, the way into the runtime,
   and the constructor that loads it. `units_section` holds the module's ear_units. */
void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section);

} // namespace ear

#endif
