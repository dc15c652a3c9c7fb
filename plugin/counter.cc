/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/counter.h"

#include "plugin/machine.h"

namespace ear
{

Counter Counter::next(int64_t accesses)
{
    struct Size {
        unsigned first_slot, slots, taken;
    };
    static Size few{0, EAR_SLOTS / 2, 0}, some{EAR_SLOTS / 2, EAR_SLOTS / 4, 0},
        many{EAR_SLOTS * 3 / 4, EAR_SLOTS / 4, 0};
    static unsigned start = htab_hash_string(lbasename(main_input_filename));
    Size &size = accesses < 12 ? few : accesses < 48 ? some : many;
    return {size.first_slot + (start + size.taken++) % size.slots};
}

void Counter::count_off(Code &code, tree units) const
{
    if (!held) {
        count_off_slot(code, slot, units);
        return;
    }
    /* Unsigned, since a loop may be 2^63 iterations long. */
    tree type = unsigned_type_for(word_type());
    tree left = code.convert(
        word_type(), code.compute(MINUS_EXPR, code.convert(type, held), code.convert(type, units)));
    code.assign(held, left);
    code.branch_if(LT_EXPR, left, word(0));
}

tree Counter::ask_engine(Code &code, tree iterations, unsigned sweep_sites) const
{
    HookValues answer = ask_about_slot(code, slot, {held, iterations}, sweep_sites);
    if (held)
        code.assign(held, answer.first);
    return answer.second;
}

void Counter::gate_in_place(basic_block block) const
{
    Code code;
    end_unit(code);
    count_off(code, word(1));
    gimple *branch = code.append_to(block);
    ask_engine(code);
    code.append_to(add_then_block(branch, profile_probability::never()));
}

void Counter::take_up(Code &code) const
{
    code.assign(held, load_state(code, countdown_offset(slot)));
}

void Counter::put_down(Code &code) const
{
    store_state(code, countdown_offset(slot), held);
}

} // namespace ear
