/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that depends on the processor.

   What the plugin adds to a function is mostly asm statements. GCC takes each as one instruction,
   which keeps compilation quick. And it does not see the thread's ear_state as memory, so it
   neither keeps its address in a register, nor assumes that a pure function leaves it alone. */
#ifndef EAR_PLUGIN_MACHINE_H
#define EAR_PLUGIN_MACHINE_H

#include "plugin/accesses.h"
#include "plugin/code.h"
#include "plugin/metadata.h"

namespace ear
{

bool target_is_supported();
extern const char supported_targets[];

/* Integers or pointers of 64 bits. A hook is given those that are not null. */
struct HookValues {
    tree first = NULL_TREE, second = NULL_TREE;
};

void add_hook(Code &code, ear_hook hook, Operand operand, HookValues values = {});

/* The same, returning the values as the hook left them. */
HookValues add_answering_hook(Code &code, ear_hook hook, Operand operand, HookValues values);

/* A hook that runs only while there is a log, or for BODY_END when ear_state.body_ends says so. */
void add_logging_hook(Code &code, ear_hook hook);

/* Its address is base + index * scale + offset, where the first two are numbers of operands. */
struct HookedAccess {
    Operand site;
    size_t base = 0, index = 0;
    unsigned scale = 0; /* 0, 1, 2, 4 or 8 */
    int32_t offset = 0;
};

/* Logs the accesses, or else calls their hooks; if `is_guarded`, only in a selected unit. Otherwise
   it returns ear_state.log_next, which saves the next one loading it. `cursor` may be null. */
tree add_access_hooks(Code &code, const std::vector<HookedAccess> &accesses,
                      const std::vector<tree> &operands, tree cursor, bool is_guarded);

/* Words of the thread's ear_state, by their offset. */
tree load_state(Code &code, size_t offset);
void store_state(Code &code, size_t offset, tree value);

constexpr size_t countdown_offset(unsigned slot)
{
    return offsetof(ear_state, countdown) + slot * sizeof(int64_t);
}

/* For a countdown in ear_state. Ends the block with a branch that is true if it has run out. */
void count_off_slot(Code &code, unsigned slot, tree units);

/* The GATE hook, or with a second value the LOOP hook. Without a first, the countdown is the one in
   ear_state. `sweep_sites` is 0 unless the loop is a sweep. */
HookValues ask_about_slot(Code &code, unsigned slot, HookValues values, unsigned sweep_sites);

/* These end the block. */
void branch_if_in_unit(Code &code);
void branch_if_handed_unit(Code &code);

/* At a function's entry: makes the caller's unit the running one, or only takes it away. */
void take_handed_unit(Code &code);
void drop_handed_unit(Code &code);
void end_unit(Code &code);

/* Around a call. `is_timed` adds the CALL and RETURN hooks. */
tree hand_unit_over(Code &code, bool is_timed);
void take_unit_back(Code &code, tree token, bool is_timed);

/* A pointer that a call has handed back, and what to do if it is the fresh block. */
struct Naming {
    tree pointer;
    bool is_indirect; /* it points to the pointer to the block */
    std::optional<Operand> receiver;
    /* The block stays fresh: as the function's result, or behind this parameter. */
    bool is_returned = false;
    tree parameter = NULL_TREE;
};

void name_if_fresh(Code &code, const Naming &naming);

void set_container(Code &code, std::optional<Operand> receiver);

/* Calls to these two skip the runtime's stand-ins, which cost three times as much, and may keep
   small tags in line. The first two return the function to call. */
tree load_bare_malloc(Code &code);
tree untag_for_free(Code &code, tree pointer);
void tag_after_bare_malloc(Code &code, const Naming &naming, tree size);

/* For the type of a mask that is a predicate of scalable vectors, the bytes of a vector that each
   lane stands for; else 0. */
unsigned predicate_lane_size(tree mask_type);
/* Writes such a mask at the start of an ear_lanes. Longer vectors than that holds run over its end
   by up to `lanes_overrun` bytes, and their further lanes are not seen. */
void spill_predicate(Code &code, tree mask, tree lanes);
extern const size_t lanes_overrun;

/* The access made by a call to one of the processor's own built-in functions. */
std::optional<Access> target_builtin_access(gcall *call);

/* The code that module.cc puts in each module: __eartrace_hook, and the functions that its data
   names. */
extern const char module_code[];

/* The word that stands for a thread-local variable's address in an ear_global. */
void write_thread_local(FILE *assembly, const std::string &symbol);

} // namespace ear

#endif
