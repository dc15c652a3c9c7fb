/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/x86_64/assembly.h"

#include "plugin/module.h"

namespace ear
{

/* Any general register but the stack pointer. */
const char Assembly::hook_register[] = "l";

std::string low_half(const std::string &operand)
{
    return operand[0] == '%' ? "%k" + operand.substr(1) : operand;
}

std::string constant(uint64_t value)
{
    return "$" + std::to_string(static_cast<int64_t>(value));
}

std::string in_memory(Operand record)
{
    return std::string(record.label) + "+" + std::to_string(record.offset) + "(%%rip)";
}

std::string Assembly::word_input(tree value)
{
    bool is_short = TREE_CODE(value) == INTEGER_CST && int_fits_type_p(value, integer_type_node);
    return is_short ? constant(TREE_INT_CST_LOW(value)) : input(hook_register, value);
}

std::string Assembly::state(size_t offset)
{
    std::string number = std::to_string(offset);
    if (has_own_state())
        return std::string("%%fs:") + state_symbol + "@tpoff+" + number;
    if (state_base.empty()) {
        state_base = scratch();
        *this << "mov %%fs:0," + state_base
              << "and " + in_memory({module_symbol, offsetof(ear_module, state_mask)}) + "," +
                     state_base
              << "add " + in_memory({module_symbol, offsetof(ear_module, state_base)}) + "," +
                     state_base;
    }
    return number + "(" + state_base + ")";
}

/* The values go below the red zone. The hook's kind and operand are the bytes of the no-op that it
   returns to. runtime/x86_64/hook.S is the other side. */
void Assembly::call_hook(ear_hook hook, Operand operand, const std::vector<std::string> &values,
                         const std::vector<std::string> &results)
{
    constexpr size_t word_size = 8, frame = 128 + 2 * word_size;
    constexpr unsigned long_no_op = 0x841f0f;
    stop_unwinder("16"); /* DWARF's number for the return address */
    *this << "lea -" + std::to_string(frame - word_size * values.size()) + "(%%rsp),%%rsp";
    for (auto value = values.rbegin(); value != values.rend(); ++value)
        *this << "pushq " + *value;
    *this << "call __eartrace_hook"
          << (hook == EAR_HOOK_ACCESS ? note(operand) + ":" : "") + ".long " +
                 std::to_string(long_no_op | unsigned(hook) << 24) + "," +
                 (operand.label ? std::string(operand.label) + "-.+" : "") +
                 std::to_string(operand.offset);
    for (const std::string &result : results)
        *this << "popq " + result;
    *this << "lea " + std::to_string(frame - word_size * results.size()) + "(%%rsp),%%rsp";
    resume_unwinder();
    clobber("memory");
}

void Assembly::begin_rare_path()
{
    is_outside_function = true;
    *this << label("done") + ":"
          << ".subsection 1" << label("rare") + ":";
}

void Assembly::end_rare_path()
{
    is_outside_function = false;
    *this << "jmp " + label("done") << ".previous";
}

void Assembly::finish()
{
    if (ix86_asm_dialect == ASM_INTEL)
        text = ".att_syntax noprefix;" + text + ";.intel_syntax noprefix";
}

} // namespace ear
