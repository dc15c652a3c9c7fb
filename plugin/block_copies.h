/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Duplicates basic blocks. */
#ifndef EAR_PLUGIN_BLOCK_COPIES_H
#define EAR_PLUGIN_BLOCK_COPIES_H

#include "plugin/gcc.h"

namespace ear
{

using BlockMap = std::unordered_map<basic_block, basic_block>;

bool can_copy(function *fn);

/* Edges between the blocks join their copies; edges out of them keep their destination. */
BlockMap copy_blocks(std::vector<basic_block> blocks, profile_probability share);

} // namespace ear

#endif
