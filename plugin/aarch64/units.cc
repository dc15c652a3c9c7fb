/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hooks, countdowns and tokens. */
#include "plugin/aarch64/assembly.h"

#include "tree-ssa-address.h"

namespace ear
{

/* `branch` is cbz or cbnz. */
static void test_for_log(Assembly &assembly, const char *branch, const char *label)
{
    assembly << "ldr x17," + assembly.state(log_end_offset)
             << std::string(branch) + " x17," + Assembly::label(label);
}

static void call_hook_unless(Assembly &assembly, const char *branch, ear_hook hook)
{
    test_for_log(assembly, branch, "done");
    if (hook == EAR_HOOK_BODY_END)
        assembly << Assembly::label("due") + ":";
    assembly.call_hook(hook, {}, {});
    assembly << Assembly::label("done") + ":";
}

void add_logging_hook(Code &code, ear_hook hook)
{
    Assembly assembly;
    if (hook == EAR_HOOK_BODY_END) {
        std::string body_ends = assembly.state(offsetof(ear_state, body_ends));
        assembly << "ldr x17," + body_ends << "sub x17,x17,1"
                 << "str x17," + body_ends << "cbz x17," + Assembly::label("due");
    }
    call_hook_unless(assembly, "cbz", hook);
    assembly.add_to(code);
}

static tree address_of_place(Code &code, tree place)
{
    if (!REFERENCE_CLASS_P(place))
        return place;
    return code.value_of(TREE_CODE(place) == TARGET_MEM_REF
                             ? tree_mem_ref_addr(ptr_type_node, place)
                             : build_fold_addr_expr(place));
}

/* The hook is on the straight path: a mispredicted jump to it would run the access ahead of the
   probe. The cursor is released, since the log of a running thread is read at exit. */
tree add_access_hook(Code &code, Operand site, tree place, tree cursor)
{
    static_assert(sizeof(ear_logged) == 16, "one stp writes an ear_logged");
    Assembly assembly;
    tree moved_cursor = make_ssa_name(word_type());
    std::string next = assembly.output("=&r", moved_cursor),
                address = assembly.input("r", address_of_place(code, place)),
                log_next = assembly.state(offsetof(ear_state, log_next));
    if (cursor)
        assembly.input("0", cursor);
    else
        assembly << "ldr " + next + "," + log_next;

    assembly << "ldr x17," + assembly.state(log_end_offset) << "cmp " + next + ",x17"
             << "b.lo " + Assembly::label("rare");
    assembly.call_hook(EAR_HOOK_ACCESS, site, {address});
    assembly << "ldr " + next + "," + log_next;
    assembly.begin_rare_path();
    assembly << "adr x17," + Assembly::label("note") << "stp " + address + ",x17,[" + next + "],16"
             << "add x17,x16," + std::to_string(offsetof(ear_state, log_next))
             << "stlr " + next + ",[x17]";
    assembly.end_rare_path();
    assembly.add_to(code);
    return moved_cursor;
}

static tree load_from_state(Code &code, size_t offset, bool is_half)
{
    Assembly assembly;
    tree value = make_ssa_name(word_type());
    std::string target = assembly.output("=r", value);
    assembly << "ldr " + (is_half ? low_half(target) : target) + "," + assembly.state(offset);
    assembly.add_to(code);
    return value;
}

tree load_state(Code &code, size_t offset)
{
    return load_from_state(code, offset, false);
}

void store_state(Code &code, size_t offset, tree value)
{
    Assembly assembly;
    assembly << "str " + assembly.word_input(value) + "," + assembly.state(offset);
    assembly.add_to(code);
}

void count_off_slot(Code &code, unsigned slot, tree units)
{
    Assembly assembly;
    tree has_run_out = make_ssa_name(boolean_type_node);
    assembly.output("=@cclo", has_run_out);
    std::string countdown = assembly.state(countdown_offset(slot));
    assembly << "ldr x17," + countdown << "subs x17,x17," + assembly.input("rI", units)
             << "str x17," + countdown;
    assembly.add_to(code);
    code.branch_if(NE_EXPR, has_run_out, boolean_false_node);
}

HookValues ask_about_slot(Code &code, unsigned slot, HookValues values, unsigned sweep_sites)
{
    Assembly assembly;
    HookValues answer;
    std::vector<std::string> places = add_results(assembly, values, answer);
    tie_to_results(assembly, values);
    std::string countdown = assembly.state(countdown_offset(slot));
    if (!values.first)
        places.insert(places.begin(), "x17");

    test_for_log(assembly, "cbnz", "rare");
    assembly << Assembly::label("ask") + ":";
    if (!values.first)
        assembly << "ldr x17," + countdown;
    assembly.call_hook(values.second ? EAR_HOOK_LOOP : EAR_HOOK_GATE,
                       {nullptr, slot + sweep_sites * EAR_SLOTS}, places, places);
    assembly.begin_rare_path();
    if (sweep_sites)
        assembly << "cmp " + places[1] + "," + std::to_string(EAR_FEWEST_SWEEP_TURNS)
                 << "b.ge " + Assembly::label("ask");
    assembly << "mov w17,1"
             << "str w17," + assembly.state(unit_offset) << "mov " + places[0] + ",0";
    assembly.end_rare_path();
    if (!values.first)
        assembly << "str x17," + countdown;
    assembly.add_to(code);
    return answer;
}

void branch_if_in_unit(Code &code)
{
    code.branch_if(NE_EXPR, load_from_state(code, unit_offset, true), word(0));
}

/* One load covers handed_unit and wants_every_unit. */
void branch_if_handed_unit(Code &code)
{
    code.branch_if(NE_EXPR, load_state(code, handed_offset), word(0));
}

static void set_unit_and_clear_handed(Assembly &assembly, const std::string &token)
{
    assembly << "str " + token + "," + assembly.state(unit_offset)
             << "str wzr," + assembly.state(handed_offset);
}

void take_handed_unit(Code &code)
{
    Assembly assembly;
    assembly << "ldr w17," + assembly.state(handed_offset);
    set_unit_and_clear_handed(assembly, "w17");
    assembly.add_to(code);
}

/* Storing every time would stall the wider load in the next function. */
void drop_handed_unit(Code &code)
{
    Assembly assembly;
    std::string handed = assembly.state(handed_offset), done = Assembly::label("done");
    assembly << "ldr w17," + handed << "cbz w17," + done << "str wzr," + handed << done + ":";
    assembly.add_to(code);
}

void end_unit(Code &code)
{
    Assembly assembly;
    assembly << "str wzr," + assembly.state(unit_offset);
    assembly.add_to(code);
}

tree hand_unit_over(Code &code, bool is_timed)
{
    Assembly assembly;
    tree token = make_ssa_name(word_type());
    std::string kept = low_half(assembly.output("=r", token));
    assembly << "ldr " + kept + "," + assembly.state(unit_offset)
             << "str " + kept + "," + assembly.state(handed_offset);
    if (is_timed)
        call_hook_unless(assembly, "cbnz", EAR_HOOK_CALL);
    assembly.add_to(code);
    return token;
}

void take_unit_back(Code &code, tree token, bool is_timed)
{
    Assembly assembly;
    if (is_timed)
        call_hook_unless(assembly, "cbnz", EAR_HOOK_RETURN);
    set_unit_and_clear_handed(assembly, low_half(assembly.input("r", token)));
    assembly.add_to(code);
}

} // namespace ear
