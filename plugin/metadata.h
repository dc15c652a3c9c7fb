/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records that an object file carries for the runtime. */
#ifndef EAR_PLUGIN_METADATA_H
#define EAR_PLUGIN_METADATA_H

#include "plugin/gcc.h"

namespace ear
{

struct Operand;

struct Place {
    std::string name, file;
    unsigned line = 0;
};

/* Where a macro was used, if `location` is inside one. */
Place place_at(std::string name, location_t location);

struct Site {
    Place place;
    std::string function, field, inline_stack;
    ear_site numbers{}; /* all but its place and texts */
};

struct Region {
    Place place;
    std::string event;
    int min_latency = -1, period = -1;
    bool is_parallel = false;
};

Operand add_site(const Site &site);
Operand add_region(const Region &region);
Operand region_operand(size_t offset);

/* Returns the receiver's id in memory, which the runtime sets. */
tree add_receiver(const Place &place);

/* A word of this file's ear_heap_links. */
tree heap_link(size_t offset);

/* Garbage-collector roots. */
extern tree receivers_variable, heap_links_variable;

void write_bytes(FILE *assembly, const std::string &bytes);

/* Writes the records, and one for each variable that the unit has defined. */
void write_metadata(FILE *assembly, const std::string &runtime_path);

} // namespace ear

#endif
