/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/aarch64/assembly.h"

#include "plugin/module.h"

namespace ear
{

const char Assembly::hook_register[] = "r";

std::string low_half(const std::string &operand)
{
    return "%w" + operand.substr(1);
}

void load_record(Assembly &assembly, const std::string &target, Operand record)
{
    std::string place = std::string(record.label) + "+" + std::to_string(record.offset);
    assembly << "adrp x17," + place << "ldr " + target + ",[x17,:lo12:" + place + "]";
}

std::string Assembly::word_input(tree value)
{
    return input(hook_register, value);
}

std::string Assembly::state(size_t offset)
{
    auto load = [](size_t member) {
        std::string place = std::string(module_symbol) + "+" + std::to_string(member);
        return "adrp x17," + place + ";ldr x17,[x17,:lo12:" + place + "];";
    };
    if (state_base.empty()) {
        state_base = "x16";
        open_with("mrs x16,tpidr_el0;" +
                  (has_own_state()
                       ? std::string("add x16,x16,:tprel_hi12:") + state_symbol +
                             ",lsl 12;add x16,x16,:tprel_lo12_nc:" + state_symbol + ";"
                       : load(offsetof(ear_module, state_mask)) + "and x16,x16,x17;" +
                             load(offsetof(ear_module, state_base)) + "add x16,x16,x17;"));
    }
    return "[" + state_base + "," + std::to_string(offset) + "]";
}

/* The hook returns to a branch over its kind and its operand. runtime/aarch64/hook.S is the other
   side. A value or a result may be x17 or x30. */
void Assembly::call_hook(ear_hook hook, Operand operand, const std::vector<std::string> &values,
                         const std::vector<std::string> &results)
{
    auto value = [&](size_t index) { return index < values.size() ? values[index] : "xzr"; };
    stop_unwinder("30"); /* DWARF's number for the return address */
    *this << "stp " + value(0) + "," + value(1) + ",[sp,-32]!"
          << "stp x16,x30,[sp,16]"
          << "bl __eartrace_hook" << (hook == EAR_HOOK_ACCESS ? note(operand) + ":" : "") + "b .+12"
          << ".long " + std::to_string(hook)
          << ".long " + (operand.label ? std::string(operand.label) + "-.+" : "") +
                 std::to_string(operand.offset)
          << "ldp x16,x30,[sp,16]";
    for (size_t index = 0; index < results.size(); index++)
        *this << "ldr " + results[index] + ",[sp," + std::to_string(8 * index) + "]";
    *this << "add sp,sp,32";
    resume_unwinder();
    clobber("memory");
    clobber("cc");
}

/* In line, since a conditional branch may not reach the end of the section. */
void Assembly::begin_rare_path()
{
    *this << "b " + label("done") << label("rare") + ":";
}

void Assembly::end_rare_path()
{
    *this << label("done") + ":";
}

void Assembly::finish()
{
    clobber("x16");
    clobber("x17");
}

} // namespace ear
