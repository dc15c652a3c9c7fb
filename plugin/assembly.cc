/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/assembly.h"

#include <debug.h>

namespace ear
{

static tree string_tree(const char *text)
{
    return build_string(static_cast<unsigned>(strlen(text) + 1), text);
}

std::string Assembly::add(vec<tree, va_gc> *&operands, const char *constraint, tree value)
{
    vec_safe_push(operands,
                  build_tree_list(build_tree_list(NULL_TREE, string_tree(constraint)), value));
    return "%" + std::to_string(count++);
}

std::string Assembly::output(const char *constraint, tree value)
{
    gcc_assert(!inputs);
    return add(outputs, constraint, value);
}

std::string Assembly::input(const char *constraint, tree value)
{
    return add(inputs, constraint, unshare_expr(value));
}

std::vector<std::string> Assembly::inputs_in_registers(const std::vector<tree> &values)
{
    std::vector<std::string> names;
    names.reserve(values.size());
    for (tree value : values)
        names.push_back(input(hook_register, value));
    return names;
}

std::string Assembly::scratch()
{
    return output("=&r", make_ssa_name(word_type()));
}

Assembly &Assembly::operator<<(const std::string &instruction)
{
    text += (text.empty() ? "" : ";") + instruction;
    return *this;
}

void Assembly::clobber(const char *name)
{
    for (unsigned index = 0; index < vec_safe_length(clobbers); index++)
        if (strcmp(TREE_STRING_POINTER(TREE_VALUE((*clobbers)[index])), name) == 0)
            return;
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, string_tree(name)));
}

void Assembly::add_to(Code &code)
{
    finish();
    gasm *statement =
        gimple_build_asm_vec((opening + text).c_str(), inputs, outputs, clobbers, nullptr);
    gimple_asm_set_volatile(statement, true);
    for (unsigned index = 0; index < vec_safe_length(outputs); index++)
        SSA_NAME_DEF_STMT(TREE_VALUE((*outputs)[index])) = statement;
    code.add(statement);
}

std::vector<std::string> add_results(Assembly &assembly, HookValues values, HookValues &answer)
{
    std::string constraint = std::string("=") + Assembly::hook_register;
    std::vector<std::string> results;
    for (auto [value, result] :
         {std::pair{values.first, &answer.first}, std::pair{values.second, &answer.second}})
        if (value)
            results.push_back(
                assembly.output(constraint.c_str(), *result = make_ssa_name(word_type())));
    return results;
}

void tie_to_results(Assembly &assembly, HookValues values)
{
    if (values.first)
        assembly.input("0", values.first);
    if (values.second)
        assembly.input(values.first ? "1" : "0", values.second);
}

static HookValues build_hook(Code &code, ear_hook hook, Operand operand, HookValues values,
                             bool answers)
{
    Assembly assembly;
    HookValues answer;
    std::vector<std::string> given,
        results = add_results(assembly, answers ? values : HookValues{}, answer);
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

/* A signal handler may unwind, to profile or to cancel the thread. Outside the function, the
   unwinder stops anyway. */
void Assembly::stop_unwinder(const char *return_register)
{
    if (!is_outside_function && dwarf2out_do_cfi_asm())
        *this << ".cfi_remember_state" << std::string(".cfi_undefined ") + return_register;
}

void Assembly::resume_unwinder()
{
    if (!is_outside_function && dwarf2out_do_cfi_asm())
        *this << ".cfi_restore_state";
}

} // namespace ear
