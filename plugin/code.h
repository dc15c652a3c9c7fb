/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the statements that the plugin adds to a function. */
#ifndef EAR_PLUGIN_CODE_H
#define EAR_PLUGIN_CODE_H

#include "plugin/gcc.h"

namespace ear
{

/* The 64-bit signed type of counters, tokens and addresses. */
tree word_type();
tree word(int64_t value);

/* A straight sequence of statements, each with the same location. Inserting it empties it. */
class Code
{
  public:
    explicit Code(location_t location = UNKNOWN_LOCATION) : location(location) {}

    void add(gimple *statement);
    void assign(tree target, tree value);
    /* These return the result as a constant or an SSA name. */
    tree value_of(tree expression);
    tree convert(tree type, tree value);
    tree compute(tree_code code, tree left, tree right);

    /* Ends the block. */
    void branch_if(tree_code comparison, tree left, tree right);

    /* These return the last statement that they added. */
    gimple *insert_before(gimple *statement);
    /* On the normal way out, if the statement ends its block; nowhere, if there is none. */
    gimple *insert_after(gimple *statement);
    gimple *prepend_to(basic_block block);
    gimple *append_to(basic_block block);

  private:
    gimple_seq take();
    gimple *insert_before(gimple_stmt_iterator at);

    gimple_seq sequence = nullptr;
    location_t location;
};

/* Makes the only edge out of `block` the false one of its closing branch, and adds the true one. */
edge add_true_edge(basic_block block, basic_block target, profile_probability probability);

/* Splits the block after `branch`, and returns a new empty block that runs when it is true. */
basic_block add_then_block(gimple *branch, profile_probability probability);

} // namespace ear

#endif
