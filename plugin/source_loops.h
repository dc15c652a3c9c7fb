/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loops round an access as the source has them, and the fields that they name. Like names,
   these are noted before optimization and looked up by location after it. */
#ifndef EAR_PLUGIN_SOURCE_LOOPS_H
#define EAR_PLUGIN_SOURCE_LOOPS_H

#include "plugin/expression.h"
#include "plugin/frames.h"

namespace ear
{

/* `expressions` has seen the whole of the function. */
void note_source_loops(function *fn, const Expressions &expressions);

/* The texts of a site's LOOPS and NAMED_FIELDS columns; see doc/trace-format.md. */
std::string describe_loops(const std::vector<Frame> &frames, bool is_store);
std::string describe_named_fields(const std::vector<Frame> &frames, bool is_store);

} // namespace ear

#endif
