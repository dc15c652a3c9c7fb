/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/counted_loop.h"

#include "tree-ssa-loop-niter.h"

namespace ear
{

namespace
{

constexpr int64_t max_step = 1 << 24;

struct Affine {
    gphi *variable;
    int64_t offset;
};

unsigned precision(tree value)
{
    return TYPE_PRECISION(TREE_TYPE(value));
}

bool is_counter_type(tree value)
{
    tree type = TREE_TYPE(value);
    return (TREE_CODE(type) == INTEGER_TYPE || POINTER_TYPE_P(type)) && precision(value) <= 64 &&
           type_has_mode_precision_p(type);
}

/* Finds `value` as a header PHI plus a constant, modulo its own precision. */
std::optional<Affine> as_affine(tree value, const class loop *loop)
{
    unsigned bits = precision(value);
    uint64_t offset = 0;
    while (TREE_CODE(value) == SSA_NAME && is_counter_type(value) && precision(value) >= bits) {
        gimple *definition = SSA_NAME_DEF_STMT(value);
        if (gimple_code(definition) == GIMPLE_PHI && gimple_bb(definition) == loop->header)
            return Affine{as_a<gphi *>(definition), sext_hwi(static_cast<int64_t>(offset), bits)};
        if (!is_gimple_assign(definition))
            break;
        tree_code code = gimple_assign_rhs_code(definition);
        if ((code == PLUS_EXPR || code == POINTER_PLUS_EXPR) &&
            TREE_CODE(gimple_assign_rhs2(definition)) == INTEGER_CST)
            offset += TREE_INT_CST_LOW(gimple_assign_rhs2(definition));
        else if (!CONVERT_EXPR_CODE_P(code) && code != SSA_NAME)
            break;
        value = gimple_assign_rhs1(definition);
    }
    return std::nullopt;
}

bool is_invariant(tree value, const class loop *loop)
{
    if (TREE_CODE(value) != SSA_NAME)
        return true;
    basic_block home = gimple_bb(SSA_NAME_DEF_STMT(value));
    return !home || !flow_bb_inside_loop_p(loop, home);
}

bool never_comes_back(edge exit)
{
    basic_block block = exit->dest;
    for (int step = 0; step < 4 && single_succ_p(block); step++)
        block = single_succ(block);
    return block->index != EXIT_BLOCK &&
           std::all_of(begin(block->succs), end(block->succs),
                       [](edge onward) { return onward->flags & EDGE_EH; });
}

/* The one way out, but for exceptions and aborts, if it is the last thing in an iteration. */
edge closing_exit(class loop *loop)
{
    if (!single_pred_p(loop->latch) || !empty_block_p(loop->latch))
        return nullptr;
    edge closing = nullptr;
    for (edge exit : get_loop_exit_edges(loop)) {
        if (exit->src == single_pred(loop->latch) && exit->src->loop_father == loop &&
            (exit->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)))
            closing = exit;
        else if (!(exit->flags & EDGE_EH) && !never_comes_back(exit))
            return nullptr;
    }
    return closing;
}

bool runs_toward_bound(tree_code comparison, int64_t step)
{
    if (comparison == LT_EXPR || comparison == LE_EXPR)
        return step > 0;
    return comparison == NE_EXPR || ((comparison == GT_EXPR || comparison == GE_EXPR) && step < 0);
}

/* Whether the code before the loop has made the test that would precede its first iteration, as
   it has for most `for` loops and not for `do` loops. */
bool is_guarded(class loop *loop, const CountedLoop &counted, gphi *variable, tree bound)
{
    tree start =
        expand_simple_operations(PHI_ARG_DEF_FROM_EDGE(variable, loop_preheader_edge(loop)));
    tree test = fold_build2(counted.comparison, boolean_type_node,
                            fold_convert(TREE_TYPE(bound), start), expand_simple_operations(bound));
    return counted.offset == counted.step &&
           integer_onep(simplify_using_initial_conditions(loop, test));
}

std::optional<CountedLoop> match_side(class loop *loop, edge exit, bool bound_is_right)
{
    gcond *condition = as_a<gcond *>(gsi_stmt(gsi_last_bb(exit->src)));
    CountedLoop counted{exit, 0, 0, 0, gimple_cond_code(condition), false, bound_is_right};
    tree tested = counted.tested(condition);
    if (!is_counter_type(tested) || !is_invariant(counted.bound(condition), loop))
        return std::nullopt;
    std::optional<Affine> test = as_affine(tested, loop);
    if (!test)
        return std::nullopt;
    std::optional<Affine> next =
        as_affine(PHI_ARG_DEF_FROM_EDGE(test->variable, loop_latch_edge(loop)), loop);
    if (!next || next->variable != test->variable)
        return std::nullopt;

    counted.offset = test->offset;
    counted.step = next->offset;
    if (exit->flags & EDGE_TRUE_VALUE)
        counted.comparison = invert_tree_comparison(counted.comparison, false);
    if (!bound_is_right)
        counted.comparison = swap_tree_comparison(counted.comparison);
    if (counted.step == 0 || absu_hwi(counted.step) > max_step || precision(tested) < 32 ||
        !runs_toward_bound(counted.comparison, counted.step))
        return std::nullopt;

    counted.may_start_past_bound =
        counted.comparison != NE_EXPR &&
        !is_guarded(loop, counted, test->variable, counted.bound(condition));
    for (auto at = gsi_start_phis(loop->header); at.phi() != test->variable; gsi_next(&at))
        counted.variable_index++;
    return counted;
}

tree wrapping_type(tree value)
{
    return build_nonstandard_integer_type(precision(value), true);
}

tree constant(tree type, uint64_t value)
{
    return build_int_cstu(type, value);
}

} // namespace

tree CountedLoop::tested(const gcond *condition) const
{
    return bound_is_right ? gimple_cond_lhs(condition) : gimple_cond_rhs(condition);
}

tree CountedLoop::bound(const gcond *condition) const
{
    return bound_is_right ? gimple_cond_rhs(condition) : gimple_cond_lhs(condition);
}

void CountedLoop::set_bound(gcond *condition, tree bound) const
{
    (bound_is_right ? gimple_cond_set_rhs : gimple_cond_set_lhs)(condition, bound);
    update_stmt(condition);
}

tree CountedLoop::iterations(Code &code, tree start, tree bound) const
{
    tree type = wrapping_type(bound);
    tree from = code.convert(type, start), to = code.convert(type, bound);
    tree span = code.compute(MINUS_EXPR, step > 0 ? to : from, step > 0 ? from : to);

    /* The first iteration always runs, and `<` rounds up. */
    uint64_t stride = absu_hwi(step);
    uint64_t extra = comparison == NE_EXPR                            ? stride
                     : comparison == LT_EXPR || comparison == GT_EXPR ? 2 * stride - 1
                                                                      : 2 * stride;
    extra -= step > 0 ? static_cast<uint64_t>(offset) : -static_cast<uint64_t>(offset);
    if (extra != 0)
        span = code.compute(PLUS_EXPR, span, constant(type, extra));
    if (stride != 1)
        span = code.compute(TRUNC_DIV_EXPR, span, constant(type, stride));
    if (may_start_past_bound) {
        tree first = code.compute(PLUS_EXPR, from, constant(type, static_cast<uint64_t>(offset)));
        tree repeats = build2(comparison, boolean_type_node, code.convert(TREE_TYPE(bound), first),
                              unshare_expr(bound));
        tree factor = code.convert(type, code.value_of(repeats));
        span = code.compute(MULT_EXPR, code.compute(MINUS_EXPR, span, constant(type, 1)), factor);
        span = code.compute(PLUS_EXPR, span, constant(type, 1));
    }
    return code.convert(word_type(), span);
}

tree CountedLoop::nearer_bound(Code &code, tree start, tree bound, tree count) const
{
    tree type = wrapping_type(bound);
    uint64_t stride = static_cast<uint64_t>(step);
    uint64_t adjustment = static_cast<uint64_t>(offset) - stride;
    adjustment += comparison == LE_EXPR ? UINT64_MAX : comparison == GE_EXPR ? 1 : 0;

    tree limit = code.compute(MULT_EXPR, code.convert(type, count), constant(type, stride));
    limit = code.compute(PLUS_EXPR, limit, code.convert(type, start));
    limit = code.compute(PLUS_EXPR, limit, constant(type, adjustment));
    limit = code.convert(TREE_TYPE(bound), limit);
    if (comparison == NE_EXPR)
        return limit;
    return code.compute(step > 0 ? MIN_EXPR : MAX_EXPR, limit, bound);
}

std::optional<CountedLoop> match_counted_loop(class loop *loop)
{
    edge exit = closing_exit(loop);
    if (!exit)
        return std::nullopt;
    std::optional<CountedLoop> counted = match_side(loop, exit, true);
    return counted ? counted : match_side(loop, exit, false);
}

} // namespace ear
