/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `#pragma ear`, and the regions that it marks. */
#ifndef EAR_PLUGIN_PRAGMA_H
#define EAR_PLUGIN_PRAGMA_H

#include "plugin/metadata.h"

namespace ear
{

/* A region's begin or end, on its way to becoming a call. In GIMPLE it is an asm statement with
   this for its text. */
struct Marker {
    bool is_begin;
    unsigned pair; /* the same in a begin and its end */
    Region region;
};

void register_pragma();

/* Reports the regions that `function` left open. */
void check_pragmas_closed(tree function);

/* For a region that no pragma marks. */
Marker new_begin_marker(Region region);
gimple *build_marker(const Marker &marker, location_t location);

/* Reads what follows `begin` in a Fortran directive. */
Region parse_directive(const std::string &text, location_t location);

/* Gives an error unless EAR_REGIONS could choose this name. */
bool check_region_name(const std::string &name, location_t location);

std::optional<Marker> read_marker(gimple *statement);

} // namespace ear

#endif
