/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/code.h"

namespace ear
{

tree word_type()
{
    return long_long_integer_type_node;
}

tree word(int64_t value)
{
    return build_int_cst(word_type(), value);
}

void Code::add(gimple *statement)
{
    gimple_seq_add_stmt_without_update(&sequence, statement);
}

void Code::assign(tree target, tree value)
{
    add(gimple_build_assign(target, value));
}

tree Code::value_of(tree expression)
{
    gimple_seq steps = nullptr;
    tree value = force_gimple_operand(unshare_expr(expression), &steps, true, NULL_TREE);
    gimple_seq_add_seq_without_update(&sequence, steps);
    return value;
}

tree Code::convert(tree type, tree value)
{
    if (useless_type_conversion_p(type, TREE_TYPE(value)))
        return value;
    if (TREE_CODE(value) == INTEGER_CST)
        return wide_int_to_tree(type, wi::to_widest(value));
    tree result = make_ssa_name(type);
    add(gimple_build_assign(result, NOP_EXPR, unshare_expr(value)));
    return result;
}

tree Code::compute(tree_code code, tree left, tree right)
{
    tree result = make_ssa_name(TREE_TYPE(left));
    add(gimple_build_assign(result, code, unshare_expr(left), unshare_expr(right)));
    return result;
}

void Code::branch_if(tree_code comparison, tree left, tree right)
{
    add(gimple_build_cond(comparison, unshare_expr(left), unshare_expr(right), NULL_TREE,
                          NULL_TREE));
}

gimple_seq Code::take()
{
    for (auto at = gsi_start(sequence); !gsi_end_p(at); gsi_next(&at)) {
        gimple_set_location(gsi_stmt(at), location);
        gimple_set_modified(gsi_stmt(at), true);
        suppress_warning(gsi_stmt(at));
    }
    gimple_seq taken = sequence;
    sequence = nullptr;
    return taken;
}

gimple *Code::insert_before(gimple_stmt_iterator at)
{
    gimple *last = gimple_seq_last_stmt(sequence);
    gsi_insert_seq_before(&at, take(), GSI_SAME_STMT);
    return last;
}

gimple *Code::insert_before(gimple *statement)
{
    return insert_before(gsi_for_stmt(statement));
}

gimple *Code::insert_after(gimple *statement)
{
    gimple *last = gimple_seq_last_stmt(sequence);
    if (!stmt_ends_bb_p(statement)) {
        gimple_stmt_iterator at = gsi_for_stmt(statement);
        gsi_insert_seq_after(&at, take(), GSI_SAME_STMT);
    } else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs)) {
        append_to(split_edge(onward));
    } else {
        sequence = nullptr;
        return nullptr;
    }
    return last;
}

gimple *Code::prepend_to(basic_block block)
{
    return insert_before(gsi_after_labels(block));
}

gimple *Code::append_to(basic_block block)
{
    gimple *last = gimple_seq_last_stmt(sequence);
    gimple_stmt_iterator at = gsi_last_bb(block);
    gsi_insert_seq_after(&at, take(), GSI_NEW_STMT);
    return last;
}

edge add_true_edge(basic_block block, basic_block target, profile_probability probability)
{
    edge otherwise = single_succ_edge(block);
    otherwise->flags = EDGE_FALSE_VALUE;
    otherwise->probability = probability.invert();
    edge taken = make_edge(block, target, EDGE_TRUE_VALUE);
    taken->probability = probability;
    return taken;
}

basic_block add_then_block(gimple *branch, profile_probability probability)
{
    basic_block block = gimple_bb(branch);
    basic_block rest = split_block(block, branch)->dest;
    basic_block then = create_empty_bb(block);
    add_bb_to_loop(then, block->loop_father);
    then->count = add_true_edge(block, then, probability)->count();
    make_single_succ_edge(then, rest, EDGE_FALLTHRU);
    return then;
}

} // namespace ear
