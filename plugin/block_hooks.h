/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reports a block's accesses to the runtime, and shares its unit with what it calls. */
#ifndef EAR_PLUGIN_BLOCK_HOOKS_H
#define EAR_PLUGIN_BLOCK_HOOKS_H

#include "plugin/gcc.h"

namespace ear
{

/* Writes the hooks of one function. */
class BlockHooks
{
  public:
    /* For a block of the instrumented copy. Takes and returns the cursor of the log, or null where
       it is not at hand. */
    tree add(basic_block block, tree cursor = NULL_TREE) { return write(block, cursor, false); }

    /* For blocks that have no such copy: their hooks run only in a selected unit. */
    void add_guarded(basic_block block) { write(block, NULL_TREE, true); }

  private:
    tree write(basic_block block, tree cursor, bool is_guarded);

    tree lanes = NULL_TREE; /* an ear_lanes on the stack */
};

} // namespace ear

#endif
