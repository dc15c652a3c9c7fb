/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides where a function's gates go, and which of its blocks need an instrumented copy. */
#ifndef EAR_PLUGIN_PLAN_H
#define EAR_PLUGIN_PLAN_H

#include "plugin/counted_loop.h"
#include "plugin/counter.h"

namespace ear
{

/* Both copies share a gate's block, so that every loop keeps a single way in. */
struct Gate {
    basic_block block; /* empty; its only successor starts the unit */
    Counter counter;
};

/* An innermost loop that is counted off all at once, and so has no gate inside. */
struct LoopGate {
    class loop *loop;
    CountedLoop counted;
    std::vector<basic_block> blocks; /* the header first */
    basic_block dispatch;            /* empty, before the header */
    Counter counter;
    /* So short and so often entered that even a test at its exit shows: it is left as it is, and
       a third copy serves where it must stop early. */
    bool stays_untouched;
    unsigned sweep_sites; /* 0 unless it is a sweep, as runtime/abi.h has it */
};

struct Holding {
    basic_block block;
    Counter counter;
    bool is_entry;
};

struct Plan {
    basic_block entry; /* empty; its successor belongs to the caller's unit */
    bool has_user_calls;
    std::vector<Gate> gates;
    std::vector<LoopGate> loop_gates;
    std::vector<Holding> holdings;
    std::vector<basic_block> copied; /* beside those of the loop gates */
    /* Code that seldom runs is not worth a copy: its hooks test for a selected unit. */
    std::vector<Gate> guarding_gates;
    std::vector<basic_block> guarded;
};

/* Adds the empty blocks that the plan names. */
Plan plan_function(function *fn);

} // namespace ear

#endif
