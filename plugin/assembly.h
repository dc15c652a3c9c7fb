/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds a volatile asm statement. */
#ifndef EAR_PLUGIN_ASSEMBLY_H
#define EAR_PLUGIN_ASSEMBLY_H

#include "plugin/machine.h"

namespace ear
{

constexpr size_t unit_offset = offsetof(ear_state, unit),
                 handed_offset = offsetof(ear_state, handed_unit),
                 log_end_offset = offsetof(ear_state, log_end);

/* Operands are returned as the text names them. Ask for outputs, and for `state`, before inputs. */
class Assembly
{
  public:
    std::string output(const char *constraint, tree value);
    std::string input(const char *constraint, tree value);
    std::vector<std::string> inputs_in_registers(const std::vector<tree> &values);
    std::string scratch();
    void clobber(const char *name);
    static std::string label(const std::string &name) { return ".Lear_" + name + "%="; }
    /* The label that a site's ACCESS hook returns to. */
    static std::string note(Operand site) { return label(std::to_string(site.offset) + "_note"); }

    Assembly &operator<<(const std::string &instruction);
    void open_with(const std::string &instructions) { opening = instructions; }
    void add_to(Code &code);

    /* Each machine defines the rest. */

    /* The constraint for a register that holds a hook's value. */
    static const char hook_register[];
    /* A constant, or else a register. */
    std::string word_input(tree value);
    /* A member of the thread's ear_state, as a memory operand. */
    std::string state(size_t offset);

    /* A call that the compiler cannot see, so that it costs the fast copy no register and no
       frame. No value may be the stack pointer, or be addressed from it. */
    void call_hook(ear_hook hook, Operand operand, const std::vector<std::string> &values,
                   const std::vector<std::string> &results = {});

    /* What comes between these is reached only by the label "rare", and goes on from here. */
    void begin_rare_path();
    void end_rare_path();

  private:
    void finish();
    /* Between these the stack pointer is not where GCC has told the unwinder. */
    void stop_unwinder(const char *return_register);
    void resume_unwinder();
    std::string add(vec<tree, va_gc> *&operands, const char *constraint, tree value);

    std::string opening, text, state_base;
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr, *clobbers = nullptr;
    int count = 0;
    bool is_outside_function = false;
};

/* Makes an output for each value that is not null. They must be the statement's first. */
std::vector<std::string> add_results(Assembly &assembly, HookValues values, HookValues &answer);
/* Has those outputs start with the values. */
void tie_to_results(Assembly &assembly, HookValues values);

} // namespace ear

#endif
