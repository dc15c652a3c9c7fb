/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/steps.h"

namespace ear
{

namespace
{

constexpr int max_depth = 14;
constexpr Step irregular{Step::irregular, 0}, variable_step{Step::variable, 0};

Step sum(Step a, Step b)
{
    Step total{std::max(a.kind, b.kind), 0};
    return __builtin_add_overflow(a.amount, b.amount, &total.amount) ? irregular : total;
}

Step scaled(Step step, int64_t factor)
{
    return __builtin_mul_overflow(step.amount, factor, &step.amount) ? irregular : step;
}

/* `factor` does not change in the loop. */
Step scaled(Step step, tree factor)
{
    if (factor && TREE_CODE(factor) == INTEGER_CST)
        return scaled(step, sext_hwi(static_cast<int64_t>(TREE_INT_CST_LOW(factor)),
                                     std::min(64u, unsigned(TYPE_PRECISION(TREE_TYPE(factor))))));
    return step.moves() ? sum(step, variable_step) : step;
}

Step unless_moving(Step step)
{
    return step.moves() ? irregular : step;
}

bool is_addition(tree_code code)
{
    return code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR;
}

} // namespace

std::string Step::text() const
{
    return kind == constant ? std::to_string(amount) : kind == variable ? "variable" : "irregular";
}

void Changes::note(gimple *statement)
{
    tree target = gimple_get_lhs(statement);
    if (target && DECL_P(target) && !is_temporary(target) && !gimple_clobber_p(statement) &&
        !assignments.emplace(target, statement).second)
        assignments[target] = nullptr;

    /* Of the C++ operators that are given a variable's address, only these change it. */
    gcall *call = dyn_cast<gcall *>(statement);
    std::string name =
        call && gimple_call_fndecl(call) ? source_name(gimple_call_fndecl(call)) : "";
    if ((name == "operator++" || name == "operator--") && gimple_call_num_args(call) > 0 &&
        TREE_CODE(gimple_call_arg(call, 0)) == ADDR_EXPR)
        assignments[TREE_OPERAND(gimple_call_arg(call, 0), 0)] = nullptr;
}

void Changes::note_counter(tree variable, tree increment)
{
    counters[variable] = is_addition(TREE_CODE(increment))
                             ? of_increment(TREE_CODE(increment), TREE_OPERAND(increment, 1), 0)
                             : irregular;
}

Step Changes::of_increment(tree_code code, tree amount, int depth) const
{
    if (of_value(amount, depth).moves())
        return irregular;
    return scaled({Step::constant, code == MINUS_EXPR ? -1 : 1}, amount);
}

Step Changes::of_address(tree reference, int depth) const
{
    if (TREE_CODE(reference) == MEM_REF)
        return of_value(TREE_OPERAND(reference, 0), depth);
    if (!handled_component_p(reference))
        return {};
    Step outer = of_address(TREE_OPERAND(reference, 0), depth);
    if (TREE_CODE(reference) != ARRAY_REF)
        return outer;
    return sum(outer, scaled(of_value(TREE_OPERAND(reference, 1), depth),
                             TYPE_SIZE_UNIT(TREE_TYPE(reference))));
}

Step Changes::of_value(tree value, int depth) const
{
    if (++depth > max_depth)
        return irregular;
    value = expressions->origin(value);
    if (gimple *statement = expressions->definition(value))
        return of_result(statement, depth);
    if (TREE_CODE(value) == ADDR_EXPR)
        return of_address(TREE_OPERAND(value, 0), depth);
    if (REFERENCE_CLASS_P(value))
        return unless_moving(of_address(value, depth));
    return DECL_P(value) ? of_variable(value, depth) : Step{};
}

Step Changes::of_variable(tree variable, int depth) const
{
    if (auto counter = counters.find(variable); counter != counters.end())
        return counter->second;
    auto found = assignments.find(variable);
    if (found == assignments.end())
        return {};
    gimple *statement = found->second;
    if (statement && gimple_assign_single_p(statement))
        if (gimple *source = expressions->definition(gimple_assign_rhs1(statement)))
            statement = source;
    if (!statement)
        return irregular;
    if (is_gimple_assign(statement) && is_addition(gimple_assign_rhs_code(statement)) &&
        expressions->origin(gimple_assign_rhs1(statement)) == variable)
        return of_increment(gimple_assign_rhs_code(statement), gimple_assign_rhs2(statement),
                            depth);
    return of_result(statement, depth);
}

/* The subscript of a library's container steps as that of an array does. */
Step Changes::of_call(gcall *call, int depth) const
{
    tree callee = gimple_call_fndecl(call), type = gimple_call_return_type(call);
    std::string name = callee ? source_name(callee) : "";
    Step arguments;
    for (unsigned index = 0; index < gimple_call_num_args(call); index++) {
        tree argument = gimple_call_arg(call, index);
        if (TREE_CODE(argument) == ADDR_EXPR && DECL_P(TREE_OPERAND(argument, 0)))
            argument = TREE_OPERAND(argument, 0);
        Step step = of_value(argument, depth);
        bool is_subscript = index == 1 && name == "operator[]" && POINTER_TYPE_P(type) &&
                            DECL_IN_SYSTEM_HEADER(callee);
        arguments = sum(arguments, is_subscript ? scaled(step, TYPE_SIZE_UNIT(TREE_TYPE(type)))
                                                : unless_moving(step));
    }
    return name.rfind("operator", 0) == 0 || name == "omp_get_thread_num" ? arguments : irregular;
}

Step Changes::of_result(gimple *statement, int depth) const
{
    if (gcall *call = dyn_cast<gcall *>(statement))
        return of_call(call, depth);
    if (!is_gimple_assign(statement))
        return irregular;
    tree_code code = gimple_assign_rhs_code(statement);
    tree left = gimple_assign_rhs1(statement);
    Step first = of_value(left, depth);
    if (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement))
        return first;
    if (get_gimple_rhs_class(code) != GIMPLE_BINARY_RHS || first.kind == Step::irregular)
        return code == NEGATE_EXPR ? scaled(first, -1) : unless_moving(first);

    tree right = gimple_assign_rhs2(statement);
    Step second = of_value(right, depth);
    if (is_addition(code))
        return sum(first, scaled(second, code == MINUS_EXPR ? -1 : 1));
    if (code == MULT_EXPR && first.moves() != second.moves())
        return first.moves() ? scaled(first, right) : scaled(second, left);
    return first.moves() ? irregular : unless_moving(second);
}

} // namespace ear
