/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hooks, countdowns and tokens. */
#include "plugin/x86_64/assembly.h"

namespace ear
{

constexpr size_t unit_offset = offsetof(ear_state, unit),
                 handed_offset = offsetof(ear_state, handed_unit);

/* "l" is any general register but the stack pointer. */
static HookValues build_hook(Code &code, ear_hook hook, Operand operand, HookValues values,
                             bool answers)
{
    Assembly assembly;
    HookValues answer;
    std::vector<std::string> results, given;
    if (answers && values.first)
        results.push_back(assembly.output("=l", answer.first = make_ssa_name(word_type())));
    if (answers && values.second)
        results.push_back(assembly.output("=l", answer.second = make_ssa_name(word_type())));
    for (tree value : {values.first, values.second})
        if (value)
            given.push_back(assembly.word_input(value));
    assembly.call_hook(hook, operand, given, results);
    assembly.add_to(code);
    return answer;
}

void add_hook(Code &code, ear_hook hook, Operand operand, HookValues values)
{
    build_hook(code, hook, operand, values, false);
}

HookValues add_answering_hook(Code &code, ear_hook hook, Operand operand, HookValues values)
{
    return build_hook(code, hook, operand, values, true);
}

void add_access_hook_at(Code &code, Operand site, tree byte)
{
    Assembly assembly;
    std::string address = assembly.output("=l", make_ssa_name(word_type()));
    assembly.take_address(assembly.input("m", byte), address);
    assembly.call_hook(EAR_HOOK_ACCESS, site, {address});
    assembly.add_to(code);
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

tree ask_about_slot(Code &code, unsigned slot, tree iterations)
{
    Assembly assembly;
    tree count = iterations ? make_ssa_name(word_type()) : NULL_TREE;
    std::string result = count ? assembly.output("=l", count) : "";
    std::string countdown = assembly.state(countdown_offset(slot));
    if (count)
        assembly.call_hook(EAR_HOOK_LOOP, {nullptr, slot},
                           {countdown, assembly.word_input(iterations)}, {countdown, result});
    else
        assembly.call_hook(EAR_HOOK_GATE, {nullptr, slot}, {countdown}, {countdown});
    assembly.add_to(code);
    return count;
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

tree hand_unit_over(Code &code, bool is_timed)
{
    Assembly assembly;
    tree token = make_ssa_name(word_type());
    std::string kept = low_half(assembly.output("=&r", token)), unit = assembly.state(unit_offset);
    assembly << "movl " + unit + "," + kept << "movl " + kept + "," + assembly.state(handed_offset);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_CALL, {}, {});
    assembly.add_to(code);
    return token;
}

void take_unit_back(Code &code, tree token, bool is_timed)
{
    Assembly assembly;
    assembly.state(unit_offset);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_RETURN, {}, {});
    set_unit_and_clear_handed(assembly, assembly.input("r", token));
    assembly.add_to(code);
}

} // namespace ear
