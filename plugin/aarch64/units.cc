/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hooks, countdowns and tokens. */
#include "plugin/aarch64/assembly.h"

namespace ear
{

/* `branch` is cbz or cbnz. */
static void test_for_log(Assembly &assembly, const char *branch, const char *label)
{
    assembly << "ldr x17," + assembly.state(log_end_offset)
             << std::string(branch) + " x17," + Assembly::label(label);
}

void add_logging_hook(Code &code, ear_hook hook)
{
    Assembly assembly;
    if (hook == EAR_HOOK_BODY_END) {
        std::string body_ends = assembly.state(offsetof(ear_state, body_ends));
        assembly << "ldr x17," + body_ends << "sub x17,x17,1"
                 << "str x17," + body_ends << "cbz x17," + Assembly::label("due");
    }
    test_for_log(assembly, "cbz", "done");
    assembly << Assembly::label("due") + ":";
    assembly.call_hook(hook, {}, {});
    (assembly << Assembly::label("done") + ":").add_to(code);
}

static void take_address(Assembly &assembly, const HookedAccess &access,
                         const std::vector<std::string> &values, const std::string &target)
{
    constexpr int32_t immediate_limit = 4096;
    uint32_t bits = static_cast<uint32_t>(access.offset);
    std::string sum = "add " + target + "," + values[access.base] + ",";
    if (access.offset > -immediate_limit && access.offset < immediate_limit)
        assembly << sum + std::to_string(access.offset);
    else
        assembly << "movz w17," + std::to_string(bits & 0xffff)
                 << "movk w17," + std::to_string(bits >> 16) + ",lsl 16" << sum + "w17,sxtw";
    if (access.scale)
        assembly << "add " + target + "," + target + "," + values[access.index] + ",lsl " +
                        std::to_string(exact_log2(access.scale));
}

/* The hooks are on the straight path: a mispredicted jump to them would run the accesses ahead of
   the probes. The cursor is released, since the log of a running thread is read at exit. */
tree add_access_hooks(Code &code, const std::vector<HookedAccess> &accesses,
                      const std::vector<tree> &operands, tree cursor, bool is_guarded)
{
    static_assert(sizeof(ear_logged) == 16, "one stp writes an ear_logged");
    Assembly assembly;
    tree moved_cursor = make_ssa_name(word_type());
    std::string next = assembly.output("=&r", moved_cursor), work = assembly.scratch(),
                log_next = assembly.state(offsetof(ear_state, log_next));
    std::vector<std::string> values = assembly.inputs_in_registers(operands);
    if (is_guarded)
        assembly << "ldr w17," + assembly.state(unit_offset)
                 << "cbz w17," + Assembly::label("done");
    if (cursor)
        assembly.input("0", cursor);
    else
        assembly << "ldr " + next + "," + log_next;

    assembly << "ldr x17," + assembly.state(log_end_offset)
             << "add " + work + "," + next + "," +
                    std::to_string(accesses.size() * sizeof(ear_logged))
             << "cmp " + work + ",x17"
             << "b.ls " + Assembly::label("rare");
    for (const HookedAccess &access : accesses) {
        take_address(assembly, access, values, work);
        assembly.call_hook(EAR_HOOK_ACCESS, access.site, {work});
    }
    assembly << "ldr " + next + "," + log_next;
    assembly.begin_rare_path();
    std::string append = "stp " + work + ",x17,[" + next + "],16";
    for (const HookedAccess &access : accesses) {
        take_address(assembly, access, values, work);
        assembly << "adr x17," + Assembly::note(access.site) << append;
    }
    assembly << "add x17,x16," + std::to_string(offsetof(ear_state, log_next))
             << "stlr " + next + ",[x17]";
    assembly.end_rare_path();
    assembly.add_to(code);
    return moved_cursor;
}

static tree load_from_state(Code &code, size_t offset, bool is_half)
{
    Assembly assembly;
    tree value = make_ssa_name(word_type());
    std::string target = assembly.output("=r", value);
    assembly << "ldr " + (is_half ? low_half(target) : target) + "," + assembly.state(offset);
    assembly.add_to(code);
    return value;
}

tree load_state(Code &code, size_t offset)
{
    return load_from_state(code, offset, false);
}

void store_state(Code &code, size_t offset, tree value)
{
    Assembly assembly;
    assembly << "str " + assembly.word_input(value) + "," + assembly.state(offset);
    assembly.add_to(code);
}

void count_off_slot(Code &code, unsigned slot, tree units)
{
    Assembly assembly;
    tree has_run_out = make_ssa_name(boolean_type_node);
    assembly.output("=@cclo", has_run_out);
    std::string countdown = assembly.state(countdown_offset(slot));
    assembly << "ldr x17," + countdown << "subs x17,x17," + assembly.input("rI", units)
             << "str x17," + countdown;
    assembly.add_to(code);
    code.branch_if(NE_EXPR, has_run_out, boolean_false_node);
}

HookValues ask_about_slot(Code &code, unsigned slot, HookValues values, unsigned sweep_sites)
{
    Assembly assembly;
    HookValues answer;
    std::vector<std::string> places = add_results(assembly, values, answer);
    tie_to_results(assembly, values);
    std::string countdown = assembly.state(countdown_offset(slot));
    if (!values.first)
        places.insert(places.begin(), "x17");

    test_for_log(assembly, "cbnz", "rare");
    assembly << Assembly::label("ask") + ":";
    if (!values.first)
        assembly << "ldr x17," + countdown;
    assembly.call_hook(values.second ? EAR_HOOK_LOOP : EAR_HOOK_GATE,
                       {nullptr, slot + sweep_sites * EAR_SLOTS}, places, places);
    assembly.begin_rare_path();
    if (sweep_sites)
        assembly << "cmp " + places[1] + "," + std::to_string(EAR_FEWEST_SWEEP_TURNS)
                 << "b.ge " + Assembly::label("ask");
    assembly << "mov w17,1"
             << "str w17," + assembly.state(unit_offset) << "mov " + places[0] + ",0";
    assembly.end_rare_path();
    if (!values.first)
        assembly << "str x17," + countdown;
    assembly.add_to(code);
    return answer;
}

void branch_if_in_unit(Code &code)
{
    code.branch_if(NE_EXPR, load_from_state(code, unit_offset, true), word(0));
}

/* One load covers handed_unit and wants_every_unit. */
void branch_if_handed_unit(Code &code)
{
    code.branch_if(NE_EXPR, load_state(code, handed_offset), word(0));
}

/* A store to handed_unit stalls the wider load at the next function's entry, so these make none
   that they can do without. While there is a log, no token is needed. */
static void clear_handed_unit(Assembly &assembly)
{
    assembly << "cbz w17," + Assembly::label("done") << "str wzr," + assembly.state(handed_offset)
             << Assembly::label("done") + ":";
}

void take_handed_unit(Code &code)
{
    Assembly assembly;
    assembly << "ldr w17," + assembly.state(handed_offset)
             << "str w17," + assembly.state(unit_offset);
    clear_handed_unit(assembly);
    assembly.add_to(code);
}

void drop_handed_unit(Code &code)
{
    Assembly assembly;
    assembly << "ldr w17," + assembly.state(handed_offset);
    clear_handed_unit(assembly);
    assembly.add_to(code);
}

void end_unit(Code &code)
{
    Assembly assembly;
    assembly << "str wzr," + assembly.state(unit_offset);
    assembly.add_to(code);
}

static void skip_unless_handing_over(Assembly &assembly, const std::string &token)
{
    assembly << "cbz " + token + "," + Assembly::label("done");
    test_for_log(assembly, "cbnz", "done");
}

tree hand_unit_over(Code &code, bool is_timed)
{
    Assembly assembly;
    tree token = make_ssa_name(word_type());
    std::string kept = low_half(assembly.output("=r", token));
    assembly << "ldr " + kept + "," + assembly.state(unit_offset);
    skip_unless_handing_over(assembly, kept);
    assembly << "str " + kept + "," + assembly.state(handed_offset);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_CALL, {}, {});
    (assembly << Assembly::label("done") + ":").add_to(code);
    return token;
}

void take_unit_back(Code &code, tree token, bool is_timed)
{
    Assembly assembly;
    std::string kept = low_half(assembly.input("r", token));
    assembly << "str " + kept + "," + assembly.state(unit_offset);
    skip_unless_handing_over(assembly, kept);
    if (is_timed)
        assembly.call_hook(EAR_HOOK_RETURN, {}, {});
    assembly << "str wzr," + assembly.state(handed_offset) << Assembly::label("done") + ":";
    assembly.add_to(code);
}

} // namespace ear
