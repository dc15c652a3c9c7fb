/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/hook_group.h"

#include "cfgexpand.h"
#include "tree-affine.h"

namespace ear
{

/* Each operand takes a register. */
constexpr size_t most_operands = 5, most_accesses = 32;
constexpr unsigned most_repeated_statements = 8; /* for one address */

static bool is_address_arithmetic(gimple *statement)
{
    if (!is_gimple_assign(statement) || gimple_could_trap_p(statement))
        return false;
    tree type = TREE_TYPE(gimple_assign_rhs1(statement));
    switch (gimple_assign_rhs_code(statement)) {
    CASE_CONVERT:
    case SSA_NAME:
    case ADDR_EXPR:
    case POINTER_PLUS_EXPR:
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case LSHIFT_EXPR:
        return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type);
    default:
        return false;
    }
}

/* Puts their definitions in place of the names that get their values after the group's start. */
bool HookGroup::can_compute_early(tree &expression, unsigned &budget) const
{
    if (expression && TREE_CODE(expression) == SSA_NAME &&
        passed.count(SSA_NAME_DEF_STMT(expression))) {
        gimple *definition = SSA_NAME_DEF_STMT(expression);
        if (budget-- == 0 || !is_address_arithmetic(definition))
            return false;
        expression = unshare_expr(gimple_assign_rhs_to_tree(definition));
        return can_compute_early(expression, budget);
    }
    if (expression && EXPR_P(expression))
        for (int index = 0; index < TREE_OPERAND_LENGTH(expression); index++)
            if (!can_compute_early(TREE_OPERAND(expression, index), budget))
                return false;
    return true;
}

size_t HookGroup::operand_for(tree expression)
{
    STRIP_NOPS(expression);
    for (size_t index = 0; index < operands.size(); index++)
        if (operand_equal_p(operands[index], expression))
            return index;
    operands.push_back(expression);
    return operands.size() - 1;
}

bool HookGroup::try_to_add(Operand site, tree address)
{
    unsigned budget = most_repeated_statements;
    address = unshare_expr(address);
    if (accesses.size() == most_accesses || !can_compute_early(address, budget))
        return false;

    aff_tree sum;
    tree_to_aff_combination(address, sizetype, &sum);
    HookedAccess access{site};
    if (widest_int offset;
        sum.offset.is_constant(&offset) && wi::min_precision(offset, SIGNED) <= 32) {
        access.offset = static_cast<int32_t>(offset.to_shwi());
        sum.offset = 0;
    }
    size_t operands_before = operands.size();
    for (unsigned term = sum.n; sum.n > 1 && !access.scale && term-- > 0;)
        if (const widest_int &factor = sum.elts[term].coef;
            wi::leu_p(factor, 8) && pow2p_hwi(factor.to_uhwi())) {
            access.scale = static_cast<unsigned>(factor.to_uhwi());
            access.index = operand_for(fold_convert(sizetype, sum.elts[term].val));
            aff_combination_remove_elt(&sum, term);
        }
    access.base = operand_for(aff_combination_to_tree(&sum));
    if (operands.size() > most_operands) {
        operands.resize(operands_before);
        return false;
    }
    accesses.push_back(access);
    return true;
}

void HookGroup::add(gimple *statement, Operand site, tree address)
{
    if (!try_to_add(site, address)) {
        close();
        try_to_add(site, address);
    }
    first = first ? first : statement;
}

/* A hook must not run ahead of what may keep its access from happening, or change its meaning. */
void HookGroup::pass(gimple *statement)
{
    bool is_instruction =
        is_gimple_call(statement) && !gimple_vdef(statement) &&
        (gimple_call_internal_p(statement) || gimple_call_builtin_p(statement, BUILT_IN_MD));
    if ((is_gimple_call(statement) && !is_instruction) || gimple_code(statement) == GIMPLE_ASM)
        close_and_drop_cursor();
    else if ((gimple_has_side_effects(statement) && !gimple_clobber_p(statement)) ||
             stmt_could_throw_p(cfun, statement))
        close();
    else if (first)
        passed.insert(statement);
}

tree HookGroup::close()
{
    if (!first)
        return cursor;
    Code code(gimple_location(first));
    for (tree &operand : operands)
        operand = code.value_of(operand);
    cursor = add_access_hooks(code, accesses, operands, cursor, is_guarded);
    code.insert_before(first);
    *this = HookGroup(is_guarded ? NULL_TREE : cursor, is_guarded);
    return cursor;
}

void HookGroup::close_and_drop_cursor()
{
    close();
    cursor = NULL_TREE;
}

} // namespace ear
