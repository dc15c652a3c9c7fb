/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/plan.h"

#include "plugin/callees.h"
#include "plugin/loop_kinds.h"
#include "plugin/regions.h"

#include "sreal.h"

namespace ear
{

namespace
{

constexpr unsigned largest_untouched_loop = 40; /* statements */
constexpr int64_t most_accesses_in_callers_unit = 128;
constexpr int calls_that_hide_guards = 32;

using Blocks = std::unordered_set<basic_block>;

class Planner
{
  public:
    explicit Planner(function *fn) : fn(fn), loops(fn) {}

    Plan run()
    {
        plan.entry = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn)));
        plan.has_user_calls = loops.root().has_user_calls;
        split_edge(single_succ_edge(plan.entry));
        guards_outermost_code = can_afford_guards();

        gate_statements();
        gate_loops();
        gate_irreducible_cycles();
        if (guards_outermost_code || is_callback(fn->decl) ||
            loops.root().accesses > most_accesses_in_callers_unit)
            gate_edge(single_succ_edge(single_succ(plan.entry)));
        else
            gate_unknown_calls();
        choose_copied_blocks();
        return plan;
    }

  private:
    /* In the code outside loops: it runs once, or takes far longer than its guards would. */
    bool can_afford_guards() const
    {
        if (loops.root().recurses || loops.root().has_irreducible_cycle)
            return false;
        sreal calls = 0;
        for (gcall *call : calls_in(fn))
            if (loop_depth(gimple_bb(call)->loop_father) == 0 && may_recurse(call))
                calls += gimple_bb(call)->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(fn)->count) *
                         (parallel_body(call) ? calls_that_hide_guards : 1);
        return calls >= calls_that_hide_guards || is_parallel_body(fn->decl) ||
               cgraph_node::get(fn->decl)->frequency <= NODE_FREQUENCY_EXECUTED_ONCE;
    }

    bool is_outermost(basic_block block) const
    {
        const class loop *loop = block->loop_father;
        while (loops.of(loop).kind == LoopKind::small)
            loop = loop_outer(loop);
        return loop_depth(loop) == 0;
    }

    void add_gate(basic_block block)
    {
        (guards_outermost_code && is_outermost(block) ? plan.guarding_gates : plan.gates)
            .push_back({block, loops.counter(block->loop_father)});
        stops.insert(block);
    }

    basic_block gate_edge(edge path)
    {
        basic_block block = split_edge(path);
        split_edge(single_succ_edge(block));
        add_gate(block);
        return block;
    }

    void gate_start_of(basic_block block)
    {
        split_block_after_labels(block);
        add_gate(block);
    }

    /* A region's first unit, and a copy of unknown size, must not depend on an earlier unit. */
    void gate_statements()
    {
        for (gimple *statement : loops.gated_statements()) {
            gimple_stmt_iterator last_before = gsi_for_stmt(statement);
            if (!begins_region(statement))
                gsi_prev(&last_before);
            gate_edge(split_block(gimple_bb(statement), gsi_stmt(last_before)));
        }
    }

    /* What follows a loop is a unit of its own, however long the loop was. */
    void gate_exits(class loop *loop)
    {
        for (edge exit : get_loop_exit_edges(loop)) {
            if ((exit->flags & EDGE_EH) || !gated_exits.insert(exit).second)
                continue;
            basic_block gate = gate_edge(exit);
            for (class loop *left = exit->src->loop_father; left != gate->loop_father;
                 left = loop_outer(left))
                for (const Counter &counter : loops.of(left).held)
                    plan.holdings.push_back({gate, counter, false});
        }
    }

    void gate_loop(class loop *loop, const LoopFacts &facts)
    {
        basic_block entrance = split_edge(loop_preheader_edge(loop));
        stops.insert(entrance);
        for (const Counter &counter : facts.held)
            plan.holdings.push_back({entrance, counter, true});
        if (facts.kind == LoopKind::gated)
            gate_start_of(loop->header);
        if (facts.kind != LoopKind::counted)
            return;

        basic_block dispatch = split_edge(loop_preheader_edge(loop));
        stops.insert(dispatch);
        basic_block *body = get_loop_body(loop);
        bool stays_untouched =
            facts.size <= largest_untouched_loop && loop_depth(loop) > 1 && !facts.is_vectorized;
        plan.loop_gates.push_back({loop,
                                   *facts.counted,
                                   {body, body + loop->num_nodes},
                                   dispatch,
                                   loops.counter(loop),
                                   stays_untouched,
                                   facts.sweep_sites});
        free(body);
    }

    void gate_loops()
    {
        std::vector<class loop *> bounding = loops.bounding_loops();
        for (class loop *loop : bounding)
            if (!loops.of(loop).recurses)
                gate_exits(loop);
        for (class loop *loop : bounding)
            gate_loop(loop, loops.of(loop));
    }

    void gate_irreducible_cycles()
    {
        mark_dfs_back_edges();
        std::vector<edge> closing;
        basic_block block;
        FOR_EACH_BB_FN (block, fn)
            for (edge path : block->succs)
                if ((path->flags & (EDGE_DFS_BACK | EDGE_EH)) == EDGE_DFS_BACK &&
                    path->dest->loop_father->latch != block)
                    closing.push_back(path);
        for (edge path : closing)
            gate_edge(path);
    }

    /* Forward from `start`, up to the next gates and loops. */
    void add_unit_blocks(basic_block start, Blocks &seen, std::vector<basic_block> &blocks,
                         const Blocks *within = nullptr) const
    {
        std::vector<basic_block> pending{start};
        while (!pending.empty()) {
            basic_block block = pending.back();
            pending.pop_back();
            if (block->index == EXIT_BLOCK || stops.count(block) ||
                (within && !within->count(block)) || !seen.insert(block).second)
                continue;
            blocks.push_back(block);
            for (edge path : block->succs)
                if (!(path->flags & EDGE_EH))
                    pending.push_back(path->dest);
        }
    }

    /* A call that might recurse needs a gate before it, or a whole tree could be one unit. */
    void gate_unknown_calls()
    {
        Blocks seen;
        std::vector<basic_block> blocks;
        add_unit_blocks(single_succ(plan.entry), seen, blocks);
        calculate_dominance_info(CDI_DOMINATORS);

        basic_block before_all = nullptr;
        for (basic_block block : blocks)
            for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)); call && may_recurse(call))
                    before_all = nearest_common_dominator(CDI_DOMINATORS, before_all, block);
        if (!before_all)
            return;
        if (loop_depth(before_all->loop_father) > 0)
            gate_edge(loop_preheader_edge(superloop_at_depth(before_all->loop_father, 1)));
        else
            gate_start_of(before_all);
    }

    /* The blocks from which work can be reached within the same unit. */
    Blocks blocks_before_work() const
    {
        Blocks found;
        std::vector<basic_block> pending;
        basic_block block;
        FOR_EACH_BB_FN (block, fn)
            if (has_work(block))
                pending.push_back(block);
        while (!pending.empty()) {
            block = pending.back();
            pending.pop_back();
            if (block == plan.entry || stops.count(block) || !found.insert(block).second)
                continue;
            for (edge path : block->preds)
                if (!(path->flags & EDGE_EH))
                    pending.push_back(path->src);
        }
        return found;
    }

    void choose_copied_blocks()
    {
        Blocks needed = blocks_before_work(), seen;
        auto is_idle = [&](const Gate &gate) { return !needed.count(single_succ(gate.block)); };
        for (std::vector<Gate> *gates : {&plan.gates, &plan.guarding_gates})
            gates->erase(std::remove_if(gates->begin(), gates->end(), is_idle), gates->end());

        for (const Gate &gate : plan.guarding_gates)
            add_unit_blocks(single_succ(gate.block), seen, plan.guarded, &needed);
        add_unit_blocks(single_succ(plan.entry), seen, plan.copied, &needed);
        for (const Gate &gate : plan.gates)
            add_unit_blocks(single_succ(gate.block), seen, plan.copied, &needed);
    }

    function *fn;
    LoopKinds loops;
    Plan plan{};
    bool guards_outermost_code = false;
    Blocks stops; /* shared blocks, where a unit ends */
    std::unordered_set<edge> gated_exits;
};

} // namespace

Plan plan_function(function *fn)
{
    return Planner(fn).run();
}

} // namespace ear
