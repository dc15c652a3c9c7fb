/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `#pragma ear`, and the regions that it marks. */
#ifndef EAR_PLUGIN_PRAGMA_H
#define EAR_PLUGIN_PRAGMA_H

#include "plugin/metadata.h"

namespace ear
{

/* The parser leaves each pragma in the function as an asm statement with the pragma's content for
   its text. Templates and precompiled headers carry that along unchanged. */
struct Marker {
    bool is_begin;
    unsigned pair; /* the same in a begin and its end */
    Region region;
};

void register_pragma();

/* Reports the regions that `function` left open. */
void check_pragmas_closed(tree function);

std::optional<Marker> read_marker(gimple *statement);

} // namespace ear

#endif
