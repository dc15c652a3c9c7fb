/* SPDX-License-Identifier: GPL-3.0-or-later */
/* First the blocks are copied and joined, and the SSA form is repaired. Then the gates and hooks
   are written into them.

     gate ---------.
      |            v
     fast      instrumented
      |            |
     next gate <---'                                                                         */
#include "plugin/instrument.h"

#include "plugin/block_hooks.h"
#include "plugin/loop_dispatch.h"
#include "plugin/machine.h"

#include "tree-into-ssa.h"
#include "tree-pass.h"

namespace ear
{

namespace
{

void write_gate(const Gate &gate, basic_block instrumented_start)
{
    Code code;
    gate.counter.count_off(code, word(1));
    code.append_to(gate.block);
    gate.counter.ask_engine(code);
    code.prepend_to(instrumented_start);
}

/* With nothing to instrument there, the token is still taken: it must not reach the callees, and a
   caller elsewhere learns from its absence that this was no library call. */
bool write_entry(const Plan &plan, basic_block instrumented_start)
{
    Code code;
    if (instrumented_start) {
        take_handed_unit(code);
        code.prepend_to(instrumented_start);
        branch_if_handed_unit(code);
    } else if (plan.has_user_calls || TREE_PUBLIC(cfun->decl) || TREE_ADDRESSABLE(cfun->decl)) {
        drop_handed_unit(code);
    } else {
        return false;
    }
    code.append_to(plan.entry);
    return true;
}

} // namespace

Summary instrument_with_copies(function *fn)
{
    loop_optimizer_init(LOOPS_NORMAL);
    Plan plan = plan_function(fn);
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);

    std::vector<LoopDispatch> dispatches(plan.loop_gates.begin(), plan.loop_gates.end());
    std::vector<basic_block> copied = plan.copied;
    for (const LoopGate &gate : plan.loop_gates)
        copied.insert(copied.end(), gate.blocks.begin(), gate.blocks.end());
    BlockMap instrumented = copy_blocks(copied, profile_probability::never());
    auto branch_to_copy = [&](basic_block block) {
        return add_true_edge(block, instrumented.at(single_succ(block)),
                             profile_probability::never())
            ->dest;
    };
    basic_block entry_copy =
        instrumented.count(single_succ(plan.entry)) ? branch_to_copy(plan.entry) : nullptr;
    std::vector<basic_block> unit_starts;
    for (const Gate &gate : plan.gates)
        unit_starts.push_back(branch_to_copy(gate.block));
    for (LoopDispatch &dispatch : dispatches)
        dispatch.join(instrumented);
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);

    for (const Holding &holding : plan.holdings) {
        Code code;
        holding.is_entry ? holding.counter.take_up(code) : holding.counter.put_down(code);
        code.append_to(holding.block);
    }
    BlockHooks hooks;
    for (LoopDispatch &dispatch : dispatches)
        dispatch.write(instrumented, hooks);
    for (basic_block block : plan.copied)
        hooks.add(instrumented.at(block));
    for (basic_block block : plan.guarded)
        hooks.add_guarded(block);
    for (const Gate &gate : plan.guarding_gates)
        gate.counter.gate_in_place(gate.block);
    for (size_t index = 0; index < plan.gates.size(); index++)
        write_gate(plan.gates[index], unit_starts[index]);
    bool takes_unit = write_entry(plan, entry_copy);

    loop_optimizer_finalize();
    loops_state_set(LOOPS_NEED_FIXUP);
    return {!plan.gates.empty() || !plan.guarding_gates.empty() || !plan.loop_gates.empty(),
            takes_unit, false};
}

} // namespace ear
