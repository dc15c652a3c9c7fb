/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/sweeps.h"

#include "plugin/sites.h"
#include "plugin/accesses.h"

namespace ear
{

namespace
{

/* How a value goes from one iteration to the next, modulo its precision. */
enum class Course { fixed, linear, other };

class Courses
{
  public:
    explicit Courses(const class loop *loop) : loop(loop) {}

    Course of(tree value, int depth = 0) const
    {
        constexpr int max_depth = 8;
        gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
        if (!definition || !gimple_bb(definition) ||
            !flow_bb_inside_loop_p(loop, gimple_bb(definition)))
            return Course::fixed;
        if (depth == max_depth ||
            !(INTEGRAL_TYPE_P(TREE_TYPE(value)) || POINTER_TYPE_P(TREE_TYPE(value))))
            return Course::other;
        if (gphi *merge = dyn_cast<gphi *>(definition))
            return gimple_bb(merge) == loop->header && steps(merge, depth) ? Course::linear
                                                                           : Course::other;
        return is_gimple_assign(definition) && !gimple_vuse(definition)
                   ? of_result(definition, depth + 1)
                   : Course::other;
    }

    /* As part of an address. */
    bool is_regular(tree value) const
    {
        Course course = of(value);
        return course == Course::fixed || (course == Course::linear && keeps_course(value));
    }

  private:
    /* Whether a linear value stays so in more bits. */
    bool keeps_course(tree value) const
    {
        if (TYPE_PRECISION(TREE_TYPE(value)) >= POINTER_SIZE)
            return true;
        gimple *definition = SSA_NAME_DEF_STMT(value);
        if (!TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(value)) || gimple_assign_cast_p(definition))
            return false;
        ssa_op_iter operands;
        tree operand;
        if (is_gimple_assign(definition))
            FOR_EACH_SSA_TREE_OPERAND (operand, definition, operands, SSA_OP_USE)
                if (!is_regular(operand) || gimple_assign_rhs_code(definition) == LSHIFT_EXPR)
                    return false;
        return true;
    }

    bool steps(gphi *variable, int depth) const
    {
        tree next = PHI_ARG_DEF_FROM_EDGE(variable, loop_latch_edge(loop));
        auto *sum =
            TREE_CODE(next) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(next)) : nullptr;
        tree_code code = sum ? gimple_assign_rhs_code(sum) : ERROR_MARK;
        if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
            return false;
        tree own = gimple_phi_result(variable), left = gimple_assign_rhs1(sum),
             right = gimple_assign_rhs2(sum);
        if (code == PLUS_EXPR && right == own)
            std::swap(left, right);
        return left == own && of(right, depth + 1) == Course::fixed;
    }

    Course of_result(gimple *assignment, int depth) const
    {
        tree_code code = gimple_assign_rhs_code(assignment);
        tree operand = gimple_assign_rhs1(assignment);
        gimple_rhs_class kind = get_gimple_rhs_class(code);
        if (kind != GIMPLE_UNARY_RHS && kind != GIMPLE_BINARY_RHS && code != SSA_NAME)
            return Course::other;
        Course left = of(operand, depth);
        Course right =
            kind == GIMPLE_BINARY_RHS ? of(gimple_assign_rhs2(assignment), depth) : Course::fixed;
        Course worse = std::max(left, right);
        if (worse != Course::linear)
            return worse;
        bool widens = TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(assignment))) >
                      TYPE_PRECISION(TREE_TYPE(operand));
        bool is_linear = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR ||
                         code == NEGATE_EXPR || code == SSA_NAME ||
                         (code == MULT_EXPR && left != right) ||
                         (code == LSHIFT_EXPR && right == Course::fixed) ||
                         (CONVERT_EXPR_CODE_P(code) && (!widens || keeps_course(operand)));
        return is_linear ? Course::linear : Course::other;
    }

    const class loop *loop;
};

/* A leaf cannot run this file's code, but it can run another's, or free memory. A function of
   numbers alone that GCC knows, such as sqrt, does neither. */
bool may_disturb_log(gcall *call)
{
    if (gimple_call_internal_p(call) || gimple_call_builtin_p(call, BUILT_IN_MD))
        return touches_memory(call);
    return !gimple_call_builtin_p(call, BUILT_IN_NORMAL) || gimple_call_num_args(call) == 0 ||
           (!SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))) && gimple_vuse(call));
}

tree find_irregular(tree *operand, int *, void *courses)
{
    return TREE_CODE(*operand) == SSA_NAME && !static_cast<Courses *>(courses)->is_regular(*operand)
               ? *operand
               : NULL_TREE;
}

} // namespace

unsigned count_sweep_sites(class loop *loop)
{
    if (loop->inner || get_loop_exit_edges(loop).length() != 1)
        return 0;
    Courses courses(loop);
    unsigned sites = 0;
    basic_block *body = get_loop_body(loop);
    std::vector<basic_block> blocks(body, body + loop->num_nodes);
    free(body);
    calculate_dominance_info(CDI_DOMINATORS);
    for (basic_block block : blocks)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            gcall *call = dyn_cast<gcall *>(statement);
            if (call && may_disturb_log(call))
                return 0;
            if (!touches_memory(statement))
                continue;
            if (!dominated_by_p(CDI_DOMINATORS, loop->latch, block))
                return 0;
            for (Access access : find_accesses(statement)) {
                if (access.hook() != EAR_HOOK_ACCESS ||
                    walk_tree(access.reference ? &access.reference : &access.pointer,
                              find_irregular, &courses, nullptr))
                    return 0;
                sites++;
            }
        }
    return sites <= EAR_MOST_SWEEP_SITES ? sites : 0;
}

} // namespace ear
