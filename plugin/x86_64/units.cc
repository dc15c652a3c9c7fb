/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hooks, countdowns and tokens. */
#include "plugin/x86_64/assembly.h"

namespace ear
{

void add_logging_hook(Code &code, ear_hook hook)
{
    Assembly assembly;
    std::string log_end = assembly.state(log_end_offset);
    if (hook == EAR_HOOK_BODY_END)
        assembly << "subq $1," + assembly.state(offsetof(ear_state, body_ends))
                 << "je " + Assembly::label("rare");
    assembly << "cmpq $0," + log_end << "jne " + Assembly::label("rare");
    assembly.begin_rare_path();
    assembly.call_hook(hook, {}, {});
    assembly.end_rare_path();
    assembly.add_to(code);
}

/* The hook is on the straight path: a mispredicted jump to it would run the access ahead of the
   probe. */
tree add_access_hook(Code &code, Operand site, tree place, tree cursor)
{
    Assembly assembly;
    tree moved_cursor = make_ssa_name(word_type());
    std::string next = assembly.output("=l", moved_cursor),
                work = assembly.output("=l", make_ssa_name(word_type())),
                log_next = assembly.state(offsetof(ear_state, log_next));
    if (REFERENCE_CLASS_P(place))
        take_address(assembly, assembly.input("m", place), work);
    else
        assembly << "mov " + assembly.input("r", place) + "," + work;
    if (cursor)
        assembly.input("0", cursor);
    else
        assembly << "mov " + log_next + "," + next;

    assembly << "cmp " + assembly.state(log_end_offset) + "," + next
             << "jb " + Assembly::label("log");
    assembly.call_hook(EAR_HOOK_ACCESS, site, {work});
    assembly << "mov " + log_next + "," + next << "jmp " + Assembly::label("done")
             << Assembly::label("log") + ":mov " + work + ",(" + next + ")"
             << "lea " + Assembly::label("note") + "(%%rip)," + work
             << "mov " + work + ",8(" + next + ")"
             << "add " + constant(sizeof(ear_logged)) + "," + next << "mov " + next + "," + log_next
             << Assembly::label("done") + ":";
    assembly.add_to(code);
    return moved_cursor;
}

tree load_state(Code &code, size_t offset)
{
    Assembly assembly;
    tree value = make_ssa_name(word_type());
    std::string target = assembly.output("=r", value), source = assembly.state(offset);
    (assembly << "movq " + source + "," + target).add_to(code);
    return value;
}

void store_state(Code &code, size_t offset, tree value)
{
    Assembly assembly;
    std::string target = assembly.state(offset), source = assembly.word_input(value);
    (assembly << "movq " + source + "," + target).add_to(code);
}

static void branch_on_flag(Code &code, const char *flag, const char *instruction, tree value,
                           size_t offset)
{
    Assembly assembly;
    tree is_set = make_ssa_name(boolean_type_node);
    assembly.output(flag, is_set);
    std::string target = assembly.state(offset), source = assembly.word_input(value);
    (assembly << instruction + source + "," + target).add_to(code);
    code.branch_if(NE_EXPR, is_set, boolean_false_node);
}

void count_off_slot(Code &code, unsigned slot, tree units)
{
    branch_on_flag(code, "=@ccb", "subq ", units, countdown_offset(slot));
}

HookValues ask_about_slot(Code &code, unsigned slot, HookValues values, unsigned sweep_sites)
{
    Assembly assembly;
    HookValues answer;
    std::vector<std::string> places = add_results(assembly, values, answer);
    std::string log_end = assembly.state(log_end_offset);
    tie_to_results(assembly, values);
    if (!values.first)
        places.insert(places.begin(), assembly.state(countdown_offset(slot)));

    assembly << "cmpq $0," + log_end << "jne " + Assembly::label("log")
             << Assembly::label("ask") + ":";
    assembly.call_hook(values.second ? EAR_HOOK_LOOP : EAR_HOOK_GATE,
                       {nullptr, slot + sweep_sites * EAR_SLOTS}, places, places);
    assembly << "jmp " + Assembly::label("done") << Assembly::label("log") + ":";
    if (sweep_sites)
        assembly << "cmp " + constant(EAR_FEWEST_SWEEP_TURNS) + "," + places[1]
                 << "jge " + Assembly::label("ask");
    assembly << "movq $0," + places[0] << "movl $1," + assembly.state(unit_offset)
             << Assembly::label("done") + ":";
    assembly.add_to(code);
    return answer;
}

void branch_if_in_unit(Code &code)
{
    branch_on_flag(code, "=@ccne", "cmpl ", word(0), unit_offset);
}

/* One compare covers handed_unit and wants_every_unit. */
void branch_if_handed_unit(Code &code)
{
    branch_on_flag(code, "=@ccne", "cmpq ", word(0), handed_offset);
}

static void set_unit_and_clear_handed(Assembly &assembly, const std::string &token)
{
    assembly << "movl " + low_half(token) + "," + assembly.state(unit_offset)
             << "movl $0," + assembly.state(handed_offset);
}

void take_handed_unit(Code &code)
{
    Assembly assembly;
    std::string token = assembly.scratch(), handed = assembly.state(handed_offset);
    assembly << "movl " + handed + "," + low_half(token);
    set_unit_and_clear_handed(assembly, token);
    assembly.add_to(code);
}

/* Storing every time would stall the wider compare in the next function. */
void drop_handed_unit(Code &code)
{
    Assembly assembly;
    std::string handed = assembly.state(handed_offset);
    assembly << "cmpl $0," + handed << "jne " + Assembly::label("rare");
    assembly.begin_rare_path();
    assembly << "movl $0," + handed;
    assembly.end_rare_path();
    assembly.add_to(code);
}

void end_unit(Code &code)
{
    Assembly assembly;
    std::string unit = assembly.state(unit_offset);
    (assembly << "movl $0," + unit).add_to(code);
}

static void time_call(Assembly &assembly, ear_hook hook)
{
    assembly << "cmpq $0," + assembly.state(log_end_offset) << "jne " + Assembly::label("done");
    assembly.call_hook(hook, {}, {});
    assembly << Assembly::label("done") + ":";
}

tree hand_unit_over(Code &code, bool is_timed)
{
    Assembly assembly;
    tree token = make_ssa_name(word_type());
    std::string kept = low_half(assembly.output("=&r", token)), unit = assembly.state(unit_offset);
    assembly << "movl " + unit + "," + kept << "movl " + kept + "," + assembly.state(handed_offset);
    if (is_timed)
        time_call(assembly, EAR_HOOK_CALL);
    assembly.add_to(code);
    return token;
}

void take_unit_back(Code &code, tree token, bool is_timed)
{
    Assembly assembly;
    assembly.state(unit_offset);
    if (is_timed)
        time_call(assembly, EAR_HOOK_RETURN);
    set_unit_and_clear_handed(assembly, assembly.input("r", token));
    assembly.add_to(code);
}

} // namespace ear
