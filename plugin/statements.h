/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks a function's body while its statements still nest. */
#ifndef EAR_PLUGIN_STATEMENTS_H
#define EAR_PLUGIN_STATEMENTS_H

#include "plugin/gcc.h"

#include "gimple-walk.h"

namespace ear
{

/* Gives `visit` an iterator at each statement, and then at those inside whatever it has left
   there. */
template <typename Visit> void for_each_statement(gimple_seq &body, Visit visit)
{
    walk_stmt_info walk{};
    walk.info = &visit;
    auto step = [](gimple_stmt_iterator *at, bool *, walk_stmt_info *info) {
        (*static_cast<Visit *>(info->info))(*at);
        return NULL_TREE;
    };
    walk_gimple_seq_mod(&body, step, nullptr, &walk);
}

} // namespace ear

#endif
