/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that depends on the processor. */
#ifndef EAR_PLUGIN_MACHINE_H
#define EAR_PLUGIN_MACHINE_H

#include "plugin/accesses.h"
#include "plugin/code.h"

namespace ear
{

bool target_is_supported();

/* A hook's operand: a record (a label and an offset from it), or without a label a number. */
struct Operand {
    const char *label;
    size_t offset;
};

/* Words. A hook is given those that are not null. */
struct HookValues {
    tree first = NULL_TREE, second = NULL_TREE;
};

void add_hook(Code &code, ear_hook hook, Operand operand, HookValues values = {});

/* The same, returning the values as the hook left them. */
HookValues add_answering_hook(Code &code, ear_hook hook, Operand operand, HookValues values);

/* Words of the thread's ear_state, by their offset. GCC does not see these as memory, so it neither
   keeps their address in a register, nor assumes that a pure function leaves them alone. */
tree load_state(Code &code, size_t offset);
void store_state(Code &code, size_t offset, tree value);
void end_unit(Code &code);

/* These end the block. */
void branch_if_in_unit(Code &code);
void subtract_and_branch_if_negative(Code &code, size_t offset, tree amount);

/* The access made by a call to one of the processor's own built-in functions. */
std::optional<Access> target_builtin_access(gcall *call);

/* Writes what the linker keeps once for each module: the thread's state, the way into the runtime,
   and the constructor that loads it. `units_section` holds the module's ear_units. */
void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section);

} // namespace ear

#endif
