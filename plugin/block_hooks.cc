/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/block_hooks.h"

#include "plugin/sites.h"
#include "plugin/callees.h"
#include "plugin/hook_group.h"

namespace ear
{

namespace
{

void store_lanes(Code &code, tree lanes, tree value, size_t offset)
{
    tree type = TREE_TYPE(value);
    if (VECTOR_TYPE_P(type) && SCALAR_INT_MODE_P(TYPE_MODE(type))) {
        type = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
        value = code.value_of(fold_build1(VIEW_CONVERT_EXPR, type, value));
    }
    tree any_pointer = build_pointer_type(char_type_node);
    code.assign(build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT),
                       build_fold_addr_expr(lanes),
                       build_int_cst(any_pointer, static_cast<int64_t>(offset))),
                value);
}

/* Returns the address of `lanes`, which it makes if need be. */
tree spill_lanes(Code &code, tree &lanes, const Access &access)
{
    if (!lanes) {
        lanes = create_tmp_var(
            build_array_type_nelts(char_type_node, sizeof(ear_lanes) + lanes_overrun));
        TREE_ADDRESSABLE(lanes) = 1;
    }
    if (predicate_lane_size(TREE_TYPE(access.mask)))
        spill_predicate(code, access.mask, build_fold_addr_expr(lanes));
    else
        store_lanes(code, lanes, access.mask, offsetof(ear_lanes, mask));
    if (access.index)
        store_lanes(code, lanes, access.index, offsetof(ear_lanes, index));
    return build_fold_addr_expr(lanes);
}

void add_wide_hook(gimple *statement, const Access &access, tree &lanes, bool is_guarded)
{
    Code code(gimple_location(statement));
    gimple *guard = nullptr;
    if (is_guarded) {
        branch_if_in_unit(code);
        guard = code.insert_before(statement);
    }
    tree address = code.value_of(address_of(access));
    tree detail = access.bulk_size ? access.bulk_size : spill_lanes(code, lanes, access);
    add_hook(code, access.hook(), add_site_of(statement, access), {address, code.value_of(detail)});
    if (guard)
        code.append_to(add_then_block(guard, profile_probability::never()));
    else
        code.insert_before(statement);
}

/* Hands the running unit to the callee, and goes on with it afterwards. */
void share_unit_with(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    const Summary *summary = callee_summary(call);
    bool is_library = callee && (DECL_IN_SYSTEM_HEADER(callee) || fndecl_built_in_p(callee));
    bool comes_back = !gimple_call_tail_p(call) && !gimple_call_noreturn_p(call);
    /* Nothing would take the token back from a library that does not return here. */
    if (!may_run_user_code(call) || (summary && !summary->takes_unit && !summary->counts_units) ||
        (!comes_back && (summary ? !summary->takes_unit : is_library)))
        return;

    Code code(gimple_location(call));
    bool is_timed = comes_back && may_recurse(call) && !calls_itself(call) &&
                    !(callee && fndecl_built_in_p(callee));
    tree token = hand_unit_over(code, is_timed);
    code.insert_before(call);
    if (comes_back) {
        take_unit_back(code, token, is_timed);
        code.insert_after(call);
    }
}

} // namespace

tree BlockHooks::write(basic_block block, tree cursor, bool is_guarded)
{
    std::vector<gimple *> statements;
    for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
        statements.push_back(gsi_stmt(at));

    HookGroup group(cursor, is_guarded);
    for (gimple *statement : statements) {
        gcall *call = dyn_cast<gcall *>(statement);
        /* Such a call must stay the first in its block. */
        bool returns_twice = call && (gimple_call_flags(call) & ECF_RETURNS_TWICE);
        if (touches_memory(statement) && !returns_twice) {
            for (const Access &access : find_accesses(statement))
                if (access.hook() == EAR_HOOK_ACCESS) {
                    group.add(statement, add_site_of(statement, access), address_of(access));
                } else {
                    group.close_and_drop_cursor();
                    add_wide_hook(statement, access, lanes, is_guarded);
                }
        }
        group.pass(statement);
        if (call && !returns_twice)
            share_unit_with(call);
    }
    return group.close();
}

} // namespace ear
