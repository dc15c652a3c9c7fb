/* SPDX-License-Identifier: GPL-3.0-or-later */
/* First the blocks are copied and joined, and the SSA form is repaired. Then the gates and hooks
   are written into them.

   A gate:                            A counted loop:

     gate ---------.                    .-> dispatch ---> ask ------------.
      |            v                    |      |           |              v
     fast      instrumented             |    fast <--------'        instrumented
      |            |                    |      |                          |
     next gate <---'                    '-- resume <----------------------'
                                               |
                                           next gate                                         */
#include "plugin/instrument.h"

#include "plugin/block_hooks.h"
#include "plugin/plan.h"
#include "plugin/machine.h"

#include "cfgloopmanip.h"
#include "tree-into-ssa.h"
#include "tree-pass.h"

namespace ear
{

namespace
{

/* Past this, repairing the SSA form takes longer than the rest of the compilation. */
constexpr int max_copied_function = 4000; /* blocks */

using BlockMap = std::unordered_map<basic_block, basic_block>;

/* Edges between the blocks join their copies; edges out of them keep their destination. */
BlockMap copy_blocks(std::vector<basic_block> blocks, profile_probability share)
{
    initialize_original_copy_tables();
    std::unordered_set<basic_block> members(blocks.begin(), blocks.end());
    for (class loop *loop : loops_list(cfun, 0))
        if (members.count(loop->header)) {
            class loop *outer_copy = get_loop_copy(loop_outer(loop));
            duplicate_loop(loop, outer_copy ? outer_copy : loop_outer(loop));
        }

    std::vector<basic_block> copies(blocks.size());
    unsigned count = static_cast<unsigned>(blocks.size());
    copy_bbs(blocks.data(), count, copies.data(), nullptr, 0, nullptr, get_loop(cfun, 0),
             EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb, false);
    add_phi_args_after_copy(copies.data(), count, nullptr);
    free_original_copy_tables();

    BlockMap copy_of;
    for (size_t index = 0; index < blocks.size(); index++) {
        copies[index]->count = copies[index]->count.apply_probability(share);
        copy_of[blocks[index]] = copies[index];
    }
    return copy_of;
}

gcond *closing_condition(basic_block block)
{
    return as_a<gcond *>(gsi_stmt(gsi_last_bb(block)));
}

/* Runs a counted loop in pieces, each in the copy that the engine chooses. */
class LoopDispatch
{
  public:
    /* Copies the loop if it is to stay untouched. */
    explicit LoopDispatch(const LoopGate &gate)
        : gate(gate), header(gate.blocks[0]), last(gate.counted.exit->src),
          after(gate.counted.exit->dest), latch(gate.loop->latch)
    {
        if (gate.stays_untouched)
            stoppable = copy_blocks(gate.blocks, asking_share());
        else
            stoppable = {{header, header}, {last, last}};
    }

    void join(const BlockMap &instrumented)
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
        edge fast = make_single_succ_edge(
            ask, gate.stays_untouched ? stoppable[header] : fast_entry, EDGE_FALLTHRU);
        if (gate.stays_untouched)
            pass_variables(fast);
        pass_variables(add_true_edge(ask, instrumented.at(header), profile_probability::never()));
    }

    void write(const BlockMap &instrumented)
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
    }

    /* Null if it has several. */
    basic_block only_block() const { return header == last ? header : nullptr; }

    basic_block asking_block() const { return ask; }

  private:
    /* Not what happens, but enough for GCC to optimize the stoppable copy for speed. */
    profile_probability asking_share() const
    {
        return profile_probability::guessed_always().apply_scale(1,
                                                                 gate.stays_untouched ? 32 : 256);
    }

    /* Gives the dispatch a PHI for each of the header's, so that the loop can start again. */
    void carry_variables(basic_block fast_entry, edge again)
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

    void pass_variables(edge into_copy) const
    {
        auto variable = variables.begin();
        for (auto at = gsi_start_phis(into_copy->dest); !gsi_end_p(at); gsi_next(&at))
            add_phi_arg(at.phi(), *variable++, into_copy, UNKNOWN_LOCATION);
    }

    LoopGate gate;
    basic_block header, last, after, latch;
    basic_block ask = nullptr, resume = nullptr;
    BlockMap stoppable;
    std::vector<tree> variables;
};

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

/* Through memory, the cursor would hold up each iteration of a short loop. */
void write_instrumented_loop(BlockHooks &hooks, basic_block ask, basic_block body)
{
    Code code;
    tree cursor = create_tmp_reg(word_type());
    code.assign(cursor, load_state(code, offsetof(ear_state, log_next)));
    code.insert_before(closing_condition(ask));
    tree moved = hooks.add(body, cursor);
    code.assign(cursor, moved ? moved : load_state(code, offsetof(ear_state, log_next)));
    code.insert_before(closing_condition(body));
}

/* A label with a name would be defined twice. */
bool defines_symbol(const gasm *assembly)
{
    std::string text = gimple_asm_string(assembly);
    for (size_t colon = text.find(':'); colon != std::string::npos;
         colon = text.find(':', colon + 1)) {
        size_t start = colon;
        while (start > 0 && (ISIDNUM(text[start - 1]) || text[start - 1] == '.'))
            start--;
        if (start < colon && !ISDIGIT(text[start]) &&
            (start == 0 || !strchr("%=", text[start - 1])))
            return true;
    }
    return false;
}

} // namespace

bool can_copy(function *fn)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn) {
        if (bb_has_abnormal_pred(block) || !can_duplicate_block_p(block))
            return false;
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gasm *assembly = dyn_cast<gasm *>(gsi_stmt(at));
                assembly && defines_symbol(assembly))
                return false;
    }
    std::vector<gcall *> calls = calls_in(fn);
    return n_basic_blocks_for_fn(fn) <= max_copied_function &&
           std::none_of(calls.begin(), calls.end(), may_see_call_site);
}

Summary instrument_with_copies(function *fn)
{
    loop_optimizer_init(LOOPS_NORMAL);
    Plan plan = plan_function(fn);
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);

    std::vector<LoopDispatch> dispatches(plan.loop_gates.begin(), plan.loop_gates.end());
    BlockMap instrumented = copy_blocks(plan.copied, profile_probability::never());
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
    BlockMap asking_blocks;
    for (LoopDispatch &dispatch : dispatches) {
        dispatch.write(instrumented);
        asking_blocks[dispatch.only_block()] = dispatch.asking_block();
    }
    BlockHooks hooks;
    for (basic_block block : plan.copied)
        if (asking_blocks.count(block))
            write_instrumented_loop(hooks, asking_blocks[block], instrumented.at(block));
        else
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
