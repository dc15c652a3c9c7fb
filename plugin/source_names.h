/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the source called things. Optimization loses that but keeps locations, so names are noted
   before it and looked up by location after it. */
#ifndef EAR_PLUGIN_SOURCE_NAMES_H
#define EAR_PLUGIN_SOURCE_NAMES_H

#include "plugin/expression.h"

namespace ear
{

/* How a pointer leaves a function: as its result, or through the argument with this index. */
using Channel = int;
constexpr Channel result_channel = -1;
/* The object that a method is called on, where a library's container keeps its storage. */
constexpr Channel object_channel = -2;

/* Where a caller puts a pointer that a call hands back. */
struct Receiver {
    Channel channel;
    std::string name; /* empty if the pointer is only passed on */
    std::optional<Channel> passed_on;
    std::string parameter; /* the name of the one that it is passed on through */
};

/* Reads a function's body before OpenMP constructs are lowered. */
void note_source_names(function *fn);

const AccessName *find_access_name(location_t location, bool is_store);
const Receiver *find_receiver(location_t call, Channel channel);
const std::vector<Receiver> *find_receivers(location_t call);

} // namespace ear

#endif
