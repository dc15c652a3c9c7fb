/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Describes accesses as the source has them. */
#ifndef EAR_PLUGIN_SITES_H
#define EAR_PLUGIN_SITES_H

#include "plugin/accesses.h"
#include "plugin/metadata.h"

namespace ear
{

/* Notes in each statement, for its copies too, what its site will need to know of its neighbours.
   Call it first, while the function is as the optimizer left it. */
void study_accesses(function *fn);

/* False for the statements that the plugin adds. */
bool touches_memory(gimple *statement);

/* Makes the record that describes one of a statement's accesses. */
Operand add_site_of(gimple *statement, const Access &access);

} // namespace ear

#endif
