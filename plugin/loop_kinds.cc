/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/loop_kinds.h"

#include "plugin/sites.h"
#include "plugin/accesses.h"
#include "plugin/callees.h"
#include "plugin/regions.h"
#include "plugin/sweeps.h"

namespace ear
{

constexpr int64_t max_small_iterations = 32, max_small_accesses = 256, accesses_in_call = 16;
constexpr size_t max_held_counters = 3;
constexpr unsigned largest_holding_loop = 64;  /* statements */
constexpr int64_t largest_ungated_bulk = 4096; /* bytes */

bool has_work(basic_block block)
{
    bool aborts = EDGE_COUNT(block->succs) == 0 && probably_never_executed_bb_p(cfun, block);
    for (auto at = gsi_start_bb(block); !aborts && !gsi_end_p(at); gsi_next(&at)) {
        gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
        if (touches_memory(gsi_stmt(at)) ||
            (call && may_run_user_code(call) && !parallel_body(call)))
            return true;
    }
    return false;
}

static bool is_large_bulk(gimple *statement)
{
    if (!touches_memory(statement))
        return false;
    std::vector<Access> accesses = find_accesses(statement);
    return std::any_of(accesses.begin(), accesses.end(), [](const Access &access) {
        return access.bulk_size && !(tree_fits_shwi_p(access.bulk_size) &&
                                     tree_to_shwi(access.bulk_size) <= largest_ungated_bulk);
    });
}

void LoopKinds::survey(basic_block block)
{
    LoopFacts &loop = edit(block->loop_father);
    loop.has_work |= has_work(block);
    loop.has_irreducible_cycle |= (block->flags & BB_IRREDUCIBLE_LOOP) != 0;
    for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
        gimple *statement = gsi_stmt(at);
        loop.size++;
        loop.accesses += touches_memory(statement);
        loop.is_vectorized |=
            gimple_get_lhs(statement) && VECTOR_TYPE_P(TREE_TYPE(gimple_get_lhs(statement)));
        if (gcall *call = dyn_cast<gcall *>(statement)) {
            loop.has_user_calls |= may_run_user_code(call);
            loop.accesses += may_run_user_code(call) ? accesses_in_call : 0;
            loop.counts_in_calls |= may_count_units(call);
            loop.recurses |= calls_itself(call);
        }
        if (begins_region(statement) || is_large_bulk(statement)) {
            (begins_region(statement) ? loop.has_region : loop.has_bulk) = true;
            bulk_and_region_statements.push_back(statement);
        }
    }
}

/* Its inner loops are done. */
void LoopKinds::classify(class loop *loop)
{
    LoopFacts &own = edit(loop);
    int64_t iterations = get_max_loop_iterations_int(loop) + 1;
    bool is_innermost = own.height == 0 && !own.has_region && !own.has_irreducible_cycle;
    if (is_innermost && !own.has_bulk && iterations > 0 && iterations <= max_small_iterations &&
        iterations * own.accesses <= max_small_accesses)
        own.kind = LoopKind::small;
    else if (!own.has_work)
        own.kind = LoopKind::idle;
    else if (is_innermost && !own.counts_in_calls && (own.counted = match_counted_loop(loop)))
        own.kind = LoopKind::counted;

    LoopFacts &outer = edit(loop_outer(loop));
    if (own.kind == LoopKind::small)
        outer.accesses += iterations * own.accesses;
    else
        outer.height = std::max(outer.height, own.height + 1);
    outer.size += own.size;
    outer.has_work |= own.has_work;
    outer.has_user_calls |= own.has_user_calls;
    outer.counts_in_calls |= own.counts_in_calls;
    outer.recurses |= own.recurses;
}

/* A countdown in memory is too slow for a short iteration, which an outer loop's is only if it
   has few loops inside. A large loop has no registers to spare. Outer loops come first here. */
void LoopKinds::choose_held_counters(class loop *loop)
{
    LoopFacts &own = edit(loop);
    if (own.kind != LoopKind::gated || own.counts_in_calls || own.height > 1 || own.counter ||
        own.size > largest_holding_loop)
        return;
    std::vector<class loop *> nest{loop};
    for (class loop *inner = loop->inner; inner; inner = inner->next)
        if (of(inner).kind == LoopKind::gated || of(inner).kind == LoopKind::counted)
            nest.push_back(inner);
    if (nest.size() > max_held_counters)
        return;
    for (class loop *member : nest) {
        own.held.push_back({Counter::next(of(member).accesses).slot, create_tmp_reg(word_type())});
        edit(member).counter = own.held.back();
    }
}

LoopKinds::LoopKinds(function *fn) : fn(fn), facts(number_of_loops(fn))
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        survey(block);
    for (class loop *loop : loops_list(fn, LI_FROM_INNERMOST))
        classify(loop);
    for (class loop *loop : loops_list(fn, 0)) {
        choose_held_counters(loop);
        if (of(loop).kind == LoopKind::counted)
            edit(loop).sweep_sites = count_sweep_sites(loop);
    }
}

std::vector<class loop *> LoopKinds::bounding_loops() const
{
    std::vector<class loop *> found;
    for (class loop *loop : loops_list(fn, LI_FROM_INNERMOST))
        if (of(loop).kind != LoopKind::small)
            found.push_back(loop);
    return found;
}

Counter LoopKinds::counter(const class loop *loop)
{
    /* Inlined recursion nests copies of one loop. Two slots serve, taken in turn. */
    while (of(loop).kind == LoopKind::small || (of(loop).recurses && loop_depth(loop) > 1))
        loop = of(loop).kind == LoopKind::small ? loop_outer(loop) : loop_outer(loop_outer(loop));
    if (!of(loop).counter)
        edit(loop).counter = Counter::next(of(loop).accesses);
    return *of(loop).counter;
}

std::vector<gimple *> LoopKinds::gated_statements() const
{
    std::vector<gimple *> found;
    for (gimple *statement : bulk_and_region_statements) {
        const class loop *loop = gimple_bb(statement)->loop_father;
        if (begins_region(statement) || loop_depth(loop) == 0 || of(loop).height > 0)
            found.push_back(statement);
    }
    return found;
}

} // namespace ear
