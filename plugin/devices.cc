/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/devices.h"

#include "plugin/callees.h"
#include "plugin/regions.h"

#include "context.h"

namespace ear
{

void unmark_device_code(function *fn)
{
    if (!g->have_offload || !cgraph_node::get(fn->decl)->offloadable)
        return;
    for (gcall *call : calls_in(fn)) {
        tree callee = gimple_call_fndecl(call);
        if (!callee || !DECL_NAME(callee) ||
            !startswith(IDENTIFIER_POINTER(DECL_NAME(callee)), "__eartrace_"))
            continue;
        if (begins_region(call))
            inform(gimple_location(call), "eartrace ignores a region in code that can be "
                                          "offloaded; mark it around the target construct");
        gimple_stmt_iterator at = gsi_for_stmt(call);
        if (tree ticket = gimple_call_lhs(call))
            gsi_replace(&at, gimple_build_assign(ticket, build_zero_cst(TREE_TYPE(ticket))), false);
        else
            gsi_remove(&at, true);
    }
}

} // namespace ear
