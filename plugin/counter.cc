/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/counter.h"

#include "plugin/callees.h"
#include "plugin/machine.h"

namespace ear
{

Counter Counter::next()
{
    static unsigned slot = htab_hash_string(lbasename(main_input_filename));
    return {slot++ % EAR_SLOTS};
}

static size_t countdown_offset(unsigned slot)
{
    return offsetof(ear_state, countdown) + slot * sizeof(int64_t);
}

void Counter::count_off(Code &code, tree units) const
{
    if (!held) {
        subtract_and_branch_if_negative(code, countdown_offset(slot), units);
        return;
    }
    /* Unsigned, since a count that is nonsense may overflow. */
    tree type = unsigned_type_for(word_type());
    tree left = code.convert(
        word_type(), code.compute(MINUS_EXPR, code.convert(type, held), code.convert(type, units)));
    code.assign(held, left);
    code.branch_if(LT_EXPR, left, word(0));
}

tree Counter::ask_engine(Code &code, tree iterations) const
{
    tree left = held ? held : load_state(code, countdown_offset(slot));
    HookValues answer = add_answering_hook(code, iterations ? EAR_HOOK_LOOP : EAR_HOOK_GATE,
                                           {nullptr, slot}, {left, iterations});
    if (held)
        code.assign(held, answer.first);
    else
        store_state(code, countdown_offset(slot), answer.first);
    return answer.second;
}

void Counter::take_up(Code &code) const
{
    code.assign(held, load_state(code, countdown_offset(slot)));
}

void Counter::put_down(Code &code) const
{
    store_state(code, countdown_offset(slot), held);
}

void keep_unit_across(gcall *call)
{
    Code code(gimple_location(call));
    tree callee = gimple_call_fndecl(call);
    bool is_library = !may_run_user_code(call) || (callee && DECL_IN_SYSTEM_HEADER(callee));
    if (gimple_call_tail_p(call) && is_library) {
        end_unit(code);
        code.insert_before(call);
    } else if (may_run_user_code(call) && !gimple_call_tail_p(call) &&
               !(gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE))) {
        bool may_be_unseen = may_recurse(call) && !(callee && fndecl_built_in_p(callee));
        tree token = load_state(code, offsetof(ear_state, unit));
        tree start =
            may_be_unseen ? add_answering_hook(code, EAR_HOOK_CALL, {}, {token}).first : NULL_TREE;
        code.insert_before(call);
        if (may_be_unseen)
            add_hook(code, EAR_HOOK_RETURN, {}, {start, token});
        store_state(code, offsetof(ear_state, unit), token);
        code.insert_after(call);
    }
}

void end_unit_at_returns(const std::vector<basic_block> &blocks)
{
    for (basic_block block : blocks)
        if (gimple *last = gsi_stmt(gsi_last_bb(block));
            last && gimple_code(last) == GIMPLE_RETURN) {
            Code code;
            end_unit(code);
            code.insert_before(last);
        }
}

} // namespace ear
