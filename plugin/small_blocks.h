/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the tags of small blocks at the program's own calls to malloc and free. Going through the
   runtime's stand-ins costs three times as much, which shows in programs that do little else. */
#ifndef EAR_PLUGIN_SMALL_BLOCKS_H
#define EAR_PLUGIN_SMALL_BLOCKS_H

#include "plugin/code.h"

namespace ear
{

/* The two ways on from a call to malloc, as blocks to append to. */
struct SmallMalloc {
    basic_block tagged; /* the block was small, and has been given `receiver` */
    tree tag;           /* its address, as a word */
    gimple *untagged;   /* otherwise the runtime has offered it, as a stand-in would, by here */
};

/* `receiver` is an id in memory, or null. Does nothing to a call that is not worth it. */
std::optional<SmallMalloc> tag_in_line(gcall *call, tree receiver);

void untag_in_line(gcall *call);

/* `type` at the address in a word. */
tree pointee(Code &code, tree type, tree address);

} // namespace ear

#endif
