/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records that an object file carries for the runtime. */
#ifndef EAR_PLUGIN_METADATA_H
#define EAR_PLUGIN_METADATA_H

#include "plugin/gcc.h"

namespace ear
{

/* A record (a label and an offset from it), or without a label a number. */
struct Operand {
    const char *label;
    size_t offset;
};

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
    std::string loops{}, named_fields{};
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

/* An ear_receiver. */
struct MemoryName {
    Place place;
    bool passes_on = false;
    std::optional<std::string> member{};
    unsigned size = 0;
    int32_t offset = 0;
};

/* Returns the place of the record, which starts with its id. */
Operand add_receiver(MemoryName name);
Operand receiver_operand(size_t offset);

/* A run of empty records, and the way to fill in one of them. */
Operand reserve_receivers(size_t count);
void fill_receiver(Operand run, size_t index, const MemoryName &name);

/* A member of this file's ear_heap_links. */
Operand heap_link(size_t offset);

void write_bytes(FILE *assembly, const std::string &bytes);

/* Writes the records, and one for each variable that the unit has defined. */
void write_metadata(FILE *assembly, const std::string &runtime_path);

} // namespace ear

#endif
