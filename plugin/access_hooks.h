/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reports a statement's accesses to the runtime. */
#ifndef EAR_PLUGIN_ACCESS_HOOKS_H
#define EAR_PLUGIN_ACCESS_HOOKS_H

#include "plugin/code.h"

namespace ear
{

/* Notes in each statement, for its copies too, what its site will need to know of its neighbours.
   Call it first, while the function is as the optimizer left it. */
void study_accesses(function *fn);

/* False for the statements that the plugin adds. */
bool touches_memory(gimple *statement);

/* The hooks that belong just before a statement that touches memory. Takes and returns the
   cursor of the log, or null where it is not at hand. */
tree add_access_hooks(Code &code, gimple *statement, tree cursor = NULL_TREE);

} // namespace ear

#endif
