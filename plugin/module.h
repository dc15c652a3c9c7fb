/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef EAR_PLUGIN_MODULE_H
#define EAR_PLUGIN_MODULE_H

#include "plugin/gcc.h"

namespace ear
{

/* An ear_state, which only code for an executable has, and the ear_module. */
constexpr char state_symbol[] = "__eartrace_state", module_symbol[] = "__eartrace_module";

bool has_own_state();

/* Such a program may have no thread pointer, and could not load the runtime anyway. */
bool is_linked_without_library();

/* Writes what the linker keeps once for each module: those two, the way into the runtime,
   and the constructor that loads it. `units_section` holds the module's ear_units. */
void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section);

} // namespace ear

#endif
