/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gathers the hooks of neighbouring accesses into one asm statement, which goes before the first of
   them. GCC's back end takes as long over such a statement as over several instructions, however
   many hooks it holds. */
#ifndef EAR_PLUGIN_HOOK_GROUP_H
#define EAR_PLUGIN_HOOK_GROUP_H

#include "plugin/machine.h"

namespace ear
{

/* Is shown the statements of a block in order. */
class HookGroup
{
  public:
    /* See add_access_hooks. */
    HookGroup(tree cursor, bool is_guarded) : cursor(cursor), is_guarded(is_guarded) {}

    /* For an access of the statement that is passed next. */
    void add(gimple *statement, Operand site, tree address);
    void pass(gimple *statement);

    /* Writes the hooks so far, and starts afresh. Returns the cursor. */
    tree close();
    /* The same before code that may append to the log. */
    void close_and_drop_cursor();

  private:
    bool can_compute_early(tree &expression, unsigned &budget) const;
    size_t operand_for(tree expression);
    bool try_to_add(Operand site, tree address);

    tree cursor;
    bool is_guarded;
    gimple *first = nullptr;
    std::unordered_set<gimple *> passed; /* from the first on */
    std::vector<tree> operands;
    std::vector<HookedAccess> accesses;
};

} // namespace ear

#endif
