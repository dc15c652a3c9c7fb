/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/frames.h"

#include "plugin/expression.h"

namespace ear
{

/* A library's macro is the user's code, at the place where it is used. */
bool Frame::is_library() const
{
    return in_system_header_at(
        linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr));
}

std::vector<Frame> inline_frames(location_t location)
{
    std::vector<Frame> frames;
    for (tree scope = LOCATION_BLOCK(location); scope && TREE_CODE(scope) == BLOCK;
         scope = BLOCK_SUPERCONTEXT(scope)) {
        tree origin =
            inlined_function_outer_scope_p(scope) ? block_ultimate_origin(scope) : NULL_TREE;
        if (origin && TREE_CODE(origin) == FUNCTION_DECL) {
            frames.push_back({origin, location});
            location = BLOCK_SOURCE_LOCATION(scope);
        }
    }
    frames.push_back({current_function_decl, location});
    return frames;
}

size_t user_frame(const std::vector<Frame> &frames)
{
    size_t index = 0;
    while (index + 1 < frames.size() && frames[index].is_library())
        index++;
    return index;
}

/* An outlined body is called after its parent's symbol, and may outlive the parent. */
static std::unordered_map<std::string, std::string> names_by_symbol;

void note_openmp_parent(tree function)
{
    std::string symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    names_by_symbol[symbol] = function_name(function);
}

std::string function_name(tree function)
{
    std::string name = source_name(function);
    auto parent = names_by_symbol.find(name);
    if (parent != names_by_symbol.end())
        return parent->second;
    tree owner = DECL_CONTEXT(DECL_ORIGIN(function));
    if (owner && RECORD_OR_UNION_TYPE_P(owner) && TYPE_IDENTIFIER(owner))
        return IDENTIFIER_POINTER(TYPE_IDENTIFIER(owner)) + ("::" + name);
    return name;
}

} // namespace ear
