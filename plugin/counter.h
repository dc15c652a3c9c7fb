/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The countdown that a gate uses. */
#ifndef EAR_PLUGIN_COUNTER_H
#define EAR_PLUGIN_COUNTER_H

#include "plugin/code.h"

namespace ear
{

struct Counter {
    unsigned slot;
    /* Inside a nest that calls nothing that counts, it is kept in this variable. */
    tree held = NULL_TREE;

    /* For units of about so many accesses. A slot's rate suits units of one size, so each size has
       slots of its own. They are taken in turn: the loops of one file are the last to share one. */
    static Counter next(int64_t accesses);

    /* Ends a block with a branch that is true if the countdown has run out. */
    void count_off(Code &code, tree units) const;

    /* After that. For a counted loop, pass its iterations and get back the number to run now. */
    tree ask_engine(Code &code, tree iterations = NULL_TREE, unsigned sweep_sites = 0) const;

    /* Adds a whole gate at the end of a block, for a unit whose hooks are guarded. */
    void gate_in_place(basic_block block) const;

    void take_up(Code &code) const;
    void put_down(Code &code) const;
};

} // namespace ear

#endif
