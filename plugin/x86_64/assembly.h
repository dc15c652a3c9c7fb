/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds a volatile asm statement in AT&T syntax. */
#ifndef EAR_PLUGIN_ASSEMBLY_H
#define EAR_PLUGIN_ASSEMBLY_H

#include "plugin/machine.h"

namespace ear
{

/* Operands are returned as the text names them. Ask for outputs, and for `state`, before inputs. */
class Assembly
{
  public:
    std::string output(const char *constraint, tree value);
    std::string input(const char *constraint, tree value);
    std::string scratch();
    /* A constant, or else a register. */
    std::string word_input(tree value);
    std::string state(size_t offset);

    Assembly &operator<<(const std::string &instruction);
    /* Comes before all else, since GCC writes a memory operand in the file's own syntax. */
    void take_address(const std::string &memory, const std::string &target);

    /* A call that the compiler cannot see, so that it costs the fast copy no register and no
       frame. No value may be the stack pointer, or be addressed from it. The ACCESS hook returns to
       the label "note". */
    void call_hook(ear_hook hook, Operand operand, const std::vector<std::string> &values,
                   const std::vector<std::string> &results = {});

    /* What comes between these is placed out of line, at the label "rare", and goes on from here.
     */
    void begin_rare_path();
    void end_rare_path();
    static std::string label(const char *name) { return std::string(".Lear_") + name + "%="; }

    void add_to(Code &code);

  private:
    std::string add(vec<tree, va_gc> *&operands, const char *constraint, tree value);

    std::string opening, text, state_base;
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    int count = 0;
    bool has_hook = false;
};

/* The low half of a register operand. */
std::string low_half(const std::string &operand);
std::string constant(uint64_t value);
std::string in_memory(Operand record);

} // namespace ear

#endif
