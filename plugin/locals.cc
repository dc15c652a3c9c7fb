/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/locals.h"

#include "plugin/callees.h"
#include "plugin/expression.h"
#include "plugin/machine.h"

#include "langhooks.h"

namespace ear
{

namespace
{

constexpr int64_t fewest_bytes = 256;
constexpr size_t most_arrays = 16;

struct Arrays {
    std::vector<tree> variables;
    int64_t bytes = 0;
};

bool is_users_array(tree variable)
{
    tree type = TREE_TYPE(variable);
    return VAR_P(variable) && !is_global_var(variable) && DECL_NAME(variable) &&
           !DECL_ARTIFICIAL(variable) && !DECL_HAS_VALUE_EXPR_P(variable) &&
           AGGREGATE_TYPE_P(type) && DECL_MODE(variable) == BLKmode &&
           int_size_in_bytes(type) > 0 && int_size_in_bytes(type) <= INT_MAX &&
           int_size_in_bytes(strip_array_types(type)) > 1;
}

/* Scopes side by side share their room on the stack, and would not if all were listed. */
Arrays largest_nest(tree scope, const std::unordered_set<tree> &candidates)
{
    Arrays nest;
    for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner))
        if (Arrays other = largest_nest(inner, candidates); other.bytes > nest.bytes)
            nest = other;
    for (tree variable = BLOCK_VARS(scope); variable; variable = DECL_CHAIN(variable))
        if (candidates.count(variable)) {
            nest.variables.push_back(variable);
            nest.bytes += int_size_in_bytes(TREE_TYPE(variable));
        }
    return nest;
}

bool may_run_long(function *fn)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        if (bb_loop_depth(block) > 1)
            return true;
    std::vector<gcall *> calls = calls_in(fn);
    return std::any_of(calls.begin(), calls.end(), [](gcall *call) {
        return bb_loop_depth(gimple_bb(call)) > 0 && may_count_units(call);
    });
}

bool is_main(tree function)
{
    return id_equal(DECL_ASSEMBLER_NAME(function), lang_GNU_Fortran() ? "MAIN__" : "main");
}

} // namespace

std::vector<tree> arrays_worth_naming(function *fn)
{
    std::unordered_set<tree> candidates;
    unsigned index;
    tree variable;
    FOR_EACH_LOCAL_DECL(fn, index, variable)
    if (is_users_array(variable))
        candidates.insert(variable);
    if (candidates.empty() || fn->calls_setjmp || fn->has_nonlocal_label || !may_run_long(fn))
        return {};
    auto [arrays, bytes] = largest_nest(DECL_INITIAL(fn->decl), candidates);
    std::stable_sort(arrays.begin(), arrays.end(), [](tree a, tree b) {
        return int_size_in_bytes(TREE_TYPE(a)) > int_size_in_bytes(TREE_TYPE(b));
    });
    arrays.resize(bytes < fewest_bytes ? 0 : std::min(arrays.size(), most_arrays));
    return arrays;
}

void name_local_arrays(function *fn, const std::vector<tree> &arrays)
{
    if (arrays.empty())
        return;
    constexpr size_t frames_to_skip = offsetof(ear_state, frames_to_skip);
    tree mark = create_tmp_reg(word_type());
    Code code(DECL_SOURCE_LOCATION(fn->decl));
    code.assign(mark, word(-1));
    tree left = code.compute(PLUS_EXPR, load_state(code, frames_to_skip), word(-1));
    store_state(code, frames_to_skip, left);
    /* These cost more than their hooks, and may hold their arrays for the whole run. */
    bool never_skips = is_parallel_body(fn->decl) || is_main(fn->decl);
    code.branch_if(LT_EXPR, left, word(never_skips ? EAR_NEVER / 2 : 0));
    basic_block listing =
        add_then_block(code.prepend_to(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn)))),
                       profile_probability::likely());

    HookValues answer = add_answering_hook(code, EAR_HOOK_FRAME, {}, {word(0), word(0)});
    store_state(code, frames_to_skip, answer.first);
    code.assign(mark, answer.second);
    for (tree array : arrays) {
        MemoryName name{place_at(source_name(array) + " (stack)", DECL_SOURCE_LOCATION(array))};
        name.size = static_cast<unsigned>(int_size_in_bytes(TREE_TYPE(array)));
        TREE_ADDRESSABLE(array) = 1;
        add_hook(code, EAR_HOOK_LOCAL, add_receiver(name), {build_fold_addr_expr(array)});
    }
    code.append_to(listing);

    std::vector<gimple *> ways_out;
    for (gcall *call : calls_in(fn))
        if (gimple_call_tail_p(call))
            ways_out.push_back(call);
    edge exit;
    edge_iterator exits;
    FOR_EACH_EDGE (exit, exits, EXIT_BLOCK_PTR_FOR_FN(fn)->preds)
        ways_out.push_back(gsi_stmt(gsi_last_bb(exit->src)));
    for (gimple *way_out : ways_out) {
        tree kept = make_ssa_name(word_type());
        code.assign(kept, mark);
        code.branch_if(GE_EXPR, kept, word(0));
        basic_block ending =
            add_then_block(code.insert_before(way_out), profile_probability::likely());
        add_hook(code, EAR_HOOK_FRAME_END, {}, {kept});
        code.append_to(ending);
    }
}

} // namespace ear
