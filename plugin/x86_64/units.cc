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

/* The hooks are on the straight path: a mispredicted jump to them would run the accesses ahead of
   the probes. */
tree add_access_hooks(Code &code, const std::vector<HookedAccess> &accesses,
                      const std::vector<tree> &operands, tree cursor, bool is_guarded)
{
    Assembly assembly;
    tree moved_cursor = make_ssa_name(word_type());
    std::string next = assembly.output("=&l", moved_cursor),
                work = assembly.output("=&l", make_ssa_name(word_type())),
                log_next = assembly.state(offsetof(ear_state, log_next));
    std::vector<std::string> values = assembly.inputs_in_registers(operands);
    auto take_address = [&](const HookedAccess &access) {
        std::string index =
            access.scale ? "," + values[access.index] + "," + std::to_string(access.scale) : "";
        assembly << "lea " + std::to_string(access.offset) + "(" + values[access.base] + index +
                        ")," + work;
    };
    auto in_log = [&](size_t number, size_t member) {
        return std::to_string(number * sizeof(ear_logged) + member) + "(" + next + ")";
    };
    if (is_guarded)
        assembly << "cmpl $0," + assembly.state(unit_offset) << "je " + Assembly::label("done");
    if (cursor)
        assembly.input("0", cursor);
    else
        assembly << "mov " + log_next + "," + next;
    if (accesses.size() > 1)
        assembly << "lea " + in_log(accesses.size() - 1, 0) + "," + work;
    assembly << "cmp " + assembly.state(log_end_offset) + "," + (accesses.size() > 1 ? work : next)
             << "jb " + Assembly::label("log");

    for (const HookedAccess &access : accesses) {
        take_address(access);
        assembly.call_hook(EAR_HOOK_ACCESS, access.site, {work});
    }
    assembly << "mov " + log_next + "," + next << "jmp " + Assembly::label("done")
             << Assembly::label("log") + ":";
    for (size_t number = 0; number < accesses.size(); number++) {
        take_address(accesses[number]);
        assembly << "mov " + work + "," + in_log(number, offsetof(ear_logged, address))
                 << "lea " + Assembly::note(accesses[number].site) + "(%%rip)," + work
                 << "mov " + work + "," + in_log(number, offsetof(ear_logged, note));
    }
    assembly << "add " + constant(accesses.size() * sizeof(ear_logged)) + "," + next
             << "mov " + next + "," + log_next << Assembly::label("done") + ":";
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

/* A store to handed_unit stalls the wider compare at the next function's entry, so these make none
   that they can do without. While there is a log, no token is needed. */
static void clear_handed_unit(Assembly &assembly)
{
    std::string handed = assembly.state(handed_offset);
    assembly << "cmpl $0," + handed << "jne " + Assembly::label("rare");
    assembly.begin_rare_path();
    assembly << "movl $0," + handed;
    assembly.end_rare_path();
}

void take_handed_unit(Code &code)
{
    Assembly assembly;
    std::string token = low_half(assembly.scratch()), handed = assembly.state(handed_offset);
    assembly << "movl " + handed + "," + token
             << "movl " + token + "," + assembly.state(unit_offset);
    clear_handed_unit(assembly);
    assembly.add_to(code);
}

void drop_handed_unit(Code &code)
{
    Assembly assembly;
    clear_handed_unit(assembly);
    assembly.add_to(code);
}

void end_unit(Code &code)
{
    Assembly assembly;
    std::string unit = assembly.state(unit_offset);
    (assembly << "movl $0," + unit).add_to(code);
}

static void skip_unless_handing_over(Assembly &assembly, const std::string &token)
{
    assembly << "test " + token + "," + token << "je " + Assembly::label("done")
             << "cmpq $0," + assembly.state(log_end_offset) << "jne " + Assembly::label("done");
}

tree hand_unit_over(Code &code, bool is_timed)
{
    Assembly assembly;
    tree token = make_ssa_name(word_type());
    std::string kept = low_half(assembly.output("=&r", token)), unit = assembly.state(unit_offset);
    assembly << "movl " + unit + "," + kept;
    skip_unless_handing_over(assembly, kept);
    assembly << "movl " + kept + "," + assembly.state(handed_offset);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_CALL, {}, {});
    (assembly << Assembly::label("done") + ":").add_to(code);
    return token;
}

void take_unit_back(Code &code, tree token, bool is_timed)
{
    Assembly assembly;
    std::string unit = assembly.state(unit_offset), kept = low_half(assembly.input("r", token));
    assembly << "movl " + kept + "," + unit;
    skip_unless_handing_over(assembly, kept);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_RETURN, {}, {});
    assembly << "movl $0," + assembly.state(handed_offset) << Assembly::label("done") + ":";
    assembly.add_to(code);
}

} // namespace ear
