/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/loop_dispatch.h"

#include "plugin/machine.h"

namespace ear
{

static gcond *closing_condition(basic_block block)
{
    return as_a<gcond *>(gsi_stmt(gsi_last_bb(block)));
}

LoopDispatch::LoopDispatch(const LoopGate &gate)
    : gate(gate), header(gate.blocks[0]), last(gate.counted.exit->src),
      after(gate.counted.exit->dest), latch(gate.loop->latch)
{
    if (gate.stays_untouched)
        stoppable = copy_blocks(gate.blocks, asking_share());
    else
        stoppable = {{header, header}, {last, last}};
}

void LoopDispatch::join(const BlockMap &instrumented)
{
    basic_block fast_entry = split_edge(single_succ_edge(gate.dispatch));
    resume = split_edge(find_edge(stoppable[last], after));
    redirect_edge_and_branch(find_edge(instrumented.at(last), after), resume);
    Code code;
    gcond *condition = closing_condition(last);
    code.branch_if(gate.counted.comparison, gate.counted.tested(condition),
                   gate.counted.bound(condition));
    code.append_to(resume);
    carry_variables(fast_entry,
                    add_true_edge(resume, gate.dispatch, profile_probability::very_unlikely()));

    ask = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
    add_bb_to_loop(ask, gate.dispatch->loop_father);
    ask->count = add_true_edge(gate.dispatch, ask, asking_share())->count();
    edge fast = make_single_succ_edge(ask, gate.stays_untouched ? stoppable[header] : fast_entry,
                                      EDGE_FALLTHRU);
    if (gate.stays_untouched)
        pass_variables(fast);
    pass_variables(add_true_edge(ask, instrumented.at(header), profile_probability::never()));
}

void LoopDispatch::write(const BlockMap &instrumented, BlockHooks &hooks)
{
    const CountedLoop &counted = gate.counted;
    tree start = variables[counted.variable_index];
    tree bound = gimple_cond_rhs(closing_condition(resume));
    tree limit = create_tmp_reg(TREE_TYPE(bound));

    Code code;
    if (!gate.stays_untouched)
        code.assign(limit, unshare_expr(bound));
    tree iterations = counted.iterations(code, start, bound);
    gate.counter.count_off(code, iterations);
    code.append_to(gate.dispatch);

    tree count = gate.counter.ask_engine(code, iterations, gate.sweep_sites);
    code.assign(limit, counted.nearer_bound(code, start, bound, count));
    branch_if_in_unit(code);
    code.append_to(ask);

    counted.set_bound(closing_condition(stoppable[last]), limit);
    counted.set_bound(closing_condition(instrumented.at(last)), limit);
    write_hooks(instrumented, hooks);
}

/* Through memory, the cursor would hold up each iteration of a short loop. */
void LoopDispatch::write_hooks(const BlockMap &instrumented, BlockHooks &hooks) const
{
    if (header != last) {
        for (basic_block block : gate.blocks)
            hooks.add(instrumented.at(block));
        return;
    }
    basic_block body = instrumented.at(header);
    Code code;
    tree cursor = create_tmp_reg(word_type());
    code.assign(cursor, load_state(code, offsetof(ear_state, log_next)));
    code.insert_before(closing_condition(ask));
    tree moved = hooks.add(body, cursor);
    code.assign(cursor, moved ? moved : load_state(code, offsetof(ear_state, log_next)));
    code.insert_before(closing_condition(body));
}

/* Not what happens, but enough for GCC to optimize the stoppable copy for speed. */
profile_probability LoopDispatch::asking_share() const
{
    return profile_probability::guessed_always().apply_scale(1, gate.stays_untouched ? 32 : 256);
}

/* Gives the dispatch a PHI for each of the header's, so that the loop can start again. */
void LoopDispatch::carry_variables(basic_block fast_entry, edge again)
{
    edge first = EDGE_PRED(gate.dispatch, 0);
    for (auto at = gsi_start_phis(header); !gsi_end_p(at); gsi_next(&at)) {
        gphi *inner = at.phi();
        gphi *outer = create_phi_node(copy_ssa_name(gimple_phi_result(inner)), gate.dispatch);
        use_operand_p start = PHI_ARG_DEF_PTR_FROM_EDGE(inner, single_succ_edge(fast_entry));
        add_phi_arg(outer, USE_FROM_PTR(start), first, UNKNOWN_LOCATION);
        add_phi_arg(outer, PHI_ARG_DEF_FROM_EDGE(inner, single_succ_edge(latch)), again,
                    UNKNOWN_LOCATION);
        SET_USE(start, gimple_phi_result(outer));
        variables.push_back(gimple_phi_result(outer));
    }
}

void LoopDispatch::pass_variables(edge into_copy) const
{
    auto variable = variables.begin();
    for (auto at = gsi_start_phis(into_copy->dest); !gsi_end_p(at); gsi_next(&at))
        add_phi_arg(at.phi(), *variable++, into_copy, UNKNOWN_LOCATION);
}

} // namespace ear
