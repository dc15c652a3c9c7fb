/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/instrument.h"

#include "plugin/block_hooks.h"
#include "plugin/callees.h"
#include "plugin/counter.h"
#include "plugin/regions.h"
#include "plugin/machine.h"

namespace ear
{

/* Nothing may come before the call in a block that setjmp returns to. */
static bool takes_statements(basic_block block)
{
    gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
    return !first || !is_gimple_call(first) ||
           !((gimple_call_flags(first) & ECF_RETURNS_TWICE) ||
             gimple_call_builtin_p(first, BUILT_IN_SETJMP_RECEIVER) ||
             gimple_call_internal_p(first, IFN_ABNORMAL_DISPATCHER));
}

/* The function's start, and a block on every cycle. */
static std::vector<basic_block> unit_starts(function *fn)
{
    std::vector<basic_block> starts{split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn)))};
    mark_dfs_back_edges();
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        if (takes_statements(block) &&
            std::any_of(begin(block->preds), end(block->preds),
                        [](edge path) { return path->flags & EDGE_DFS_BACK; }))
            starts.push_back(block);
    return starts;
}

Summary instrument_in_place(function *fn)
{
    free_dominance_info(CDI_DOMINATORS);
    std::vector<basic_block> starts = unit_starts(fn);
    for (gcall *call : calls_in(fn))
        if (begins_region(call))
            starts.push_back(split_block(gimple_bb(call), call)->dest);
    for (basic_block start : starts)
        split_block_after_labels(start);

    std::vector<basic_block> blocks;
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        blocks.push_back(block);
    BlockHooks hooks;
    for (basic_block guarded : blocks)
        hooks.add_guarded(guarded);
    for (basic_block start : starts)
        Counter::next(0).gate_in_place(start);
    Code code;
    drop_handed_unit(code);
    code.prepend_to(starts[0]);
    loops_state_set(LOOPS_NEED_FIXUP);
    return {true, true, false};
}

} // namespace ear
