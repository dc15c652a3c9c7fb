/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes GIMPLE operands back as the source would, by looking through the compiler's temporaries.
 */
#ifndef EAR_PLUGIN_EXPRESSION_H
#define EAR_PLUGIN_EXPRESSION_H

#include "plugin/gcc.h"

namespace ear
{

/* Of a declaration or an identifier, without the suffixes of clones and outlined bodies. */
std::string source_name(tree declaration);

bool is_temporary(tree value);

struct AccessName {
    std::string expression, field;
    unsigned element_size = 0;
    unsigned field_size = 0; /* 0 for an array */
};

class Expressions
{
  public:
    /* Before SSA form a temporary can be a plain variable: show each statement here, in order. */
    void note_definition(gimple *statement);

    /* Past temporaries that only copy or convert. */
    tree origin(tree value) const;
    std::string text(tree value) const { return text(value, 0); }
    /* `*pointer`, or `x` for `&x`. */
    std::string pointee_text(tree pointer) const;
    AccessName name_access(tree reference) const;
    /* Of a temporary; null for anything else. */
    gimple *definition(tree value) const;

  private:
    gassign *operation(tree value, tree_code code) const;
    std::string text(tree value, int depth) const;
    std::string operand_text(tree value, int depth) const;
    std::string definition_text(gimple *statement, int depth) const;
    std::string earlier_text(tree operand, gimple *statement, int depth) const;
    std::string call_text(gcall *call, int depth) const;
    std::string index_text(tree offset, int64_t element_size, int depth) const;
    std::string pointee_text(tree pointer, int64_t offset, int64_t size, int depth) const;
    std::string member_text(tree reference, int depth) const;

    std::unordered_map<tree, gimple *> definitions;
    std::unordered_map<gimple *, gimple *> replaced; /* the definition before this one */
};

} // namespace ear

#endif
