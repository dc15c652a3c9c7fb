/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the source called things. Optimization loses that but keeps locations, so names are noted
   before it and looked up by location after it. */
#ifndef EAR_PLUGIN_SOURCE_NAMES_H
#define EAR_PLUGIN_SOURCE_NAMES_H

#include "plugin/expression.h"

namespace ear
{

/* Reads a function's body before OpenMP constructs are lowered. Notes its receivers too. */
void note_source_names(function *fn);

/* After that: the same for the private copies and reductions that lowering has added. */
void note_lowered_names(function *fn);

const AccessName *find_access_name(location_t location, bool is_store);

} // namespace ear

#endif
