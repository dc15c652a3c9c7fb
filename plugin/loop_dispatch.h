/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a counted loop in pieces, each in the copy that the engine chooses.

     .-> dispatch ---> ask ------------.
     |      |           |              v
     |    fast <--------'        instrumented
     |      |                          |
     '-- resume <----------------------'
            |
        next gate                                                                            */
#ifndef EAR_PLUGIN_LOOP_DISPATCH_H
#define EAR_PLUGIN_LOOP_DISPATCH_H

#include "plugin/block_copies.h"
#include "plugin/block_hooks.h"
#include "plugin/plan.h"

namespace ear
{

class LoopDispatch
{
  public:
    /* Copies the loop if it is to stay untouched. */
    explicit LoopDispatch(const LoopGate &gate);

    /* These come before and after the repair of the SSA form. */
    void join(const BlockMap &instrumented);
    void write(const BlockMap &instrumented, BlockHooks &hooks);

  private:
    profile_probability asking_share() const;
    void carry_variables(basic_block fast_entry, edge again);
    void pass_variables(edge into_copy) const;
    void write_hooks(const BlockMap &instrumented, BlockHooks &hooks) const;

    LoopGate gate;
    basic_block header, last, after, latch;
    basic_block ask = nullptr, resume = nullptr;
    BlockMap stoppable;
    std::vector<tree> variables;
};

} // namespace ear

#endif
