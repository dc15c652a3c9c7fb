/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How an address moves from one iteration of a source loop to the next. */
#ifndef EAR_PLUGIN_STEPS_H
#define EAR_PLUGIN_STEPS_H

#include "plugin/expression.h"

namespace ear
{

struct Step {
    /* A variable step is the same in every iteration, but not known until the program runs. */
    enum Kind { constant, variable, irregular } kind = constant;
    int64_t amount = 0;

    bool moves() const { return kind != constant || amount != 0; }
    std::string text() const;
};

/* The variables that one loop changes itself, not in a loop inside it. Works before SSA form. */
class Changes
{
  public:
    explicit Changes(const Expressions &expressions) : expressions(&expressions) {}

    void note(gimple *statement);
    void note_counter(tree variable, tree increment);

    Step of_address(tree reference) const { return of_address(reference, 0); }

  private:
    Step of_address(tree reference, int depth) const;
    Step of_value(tree value, int depth) const;
    Step of_variable(tree variable, int depth) const;
    Step of_result(gimple *statement, int depth) const;
    Step of_call(gcall *call, int depth) const;
    Step of_increment(tree_code code, tree amount, int depth) const;

    const Expressions *expressions;
    std::unordered_map<tree, gimple *> assignments; /* null: changed in several places */
    std::unordered_map<tree, Step> counters;
};

} // namespace ear

#endif
