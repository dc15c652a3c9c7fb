/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/frames.h"

#include "plugin/expression.h"

#include "langhooks.h"

namespace ear
{

static std::vector<std::string> library_folders{"/usr/include/"};

std::string real_path(const char *path)
{
    char *real = lrealpath(path);
    std::string text = real;
    free(real);
    return text;
}

void add_library_folder(const char *folder)
{
    library_folders.push_back(real_path(folder) + "/");
}

static bool is_in_library_folder(const char *file)
{
    static std::unordered_map<const char *, bool> verdicts;
    auto [verdict, is_new] = verdicts.emplace(file, false);
    if (is_new && file)
        for (const std::string &folder : library_folders)
            verdict->second |= real_path(file).rfind(folder, 0) == 0;
    return verdict->second;
}

/* These are often copied into a project, or found by -I. Users add specializations to them. */
static bool is_in_library_namespace(tree function, const char *file)
{
    tree outermost = NULL_TREE;
    for (tree scope = DECL_ORIGIN(function); scope; scope = get_containing_scope(scope))
        if (TREE_CODE(scope) == NAMESPACE_DECL && DECL_NAME(scope) &&
            !id_equal(DECL_NAME(scope), "::"))
            outermost = DECL_NAME(scope);
    if (outermost && file && strcmp(file, main_input_filename) != 0)
        for (const char *name :
             {"Eigen", "Kokkos", "RAJA", "boost", "thrust", "arma", "blitz", "xt"})
            if (id_equal(outermost, name))
                return true;
    return false;
}

/* A library's macro is the user's code, at the place where it is used. */
bool Frame::is_library() const
{
    location_t use =
        linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr);
    const char *file = LOCATION_FILE(use);
    /* What the compiler adds to a function has no line. */
    if (!file && location != DECL_SOURCE_LOCATION(function))
        return Frame{function, DECL_SOURCE_LOCATION(function)}.is_library();
    return in_system_header_at(use) || is_in_library_folder(file) ||
           is_in_library_namespace(function, file);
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

/* By DECL_UID. No function: several places. */
static std::unordered_map<unsigned, Frame> library_callers;

static bool is_library(cgraph_node *node)
{
    return Frame{node->decl, DECL_SOURCE_LOCATION(node->decl)}.is_library();
}

static bool is_same_line(location_t a, location_t b)
{
    return LOCATION_LINE(a) == LOCATION_LINE(b) && LOCATION_FILE(a) == LOCATION_FILE(b);
}

static void note_caller(cgraph_node *callee, Frame caller)
{
    for (std::vector<cgraph_node *> reached{callee}; !reached.empty();) {
        cgraph_node *node = reached.back();
        reached.pop_back();
        if (!node->definition || !is_library(node))
            continue;
        auto [known, is_new] = library_callers.emplace(DECL_UID(DECL_ORIGIN(node->decl)), caller);
        Frame &frame = known->second;
        if (!is_new && (!frame.function || is_same_line(frame.location, caller.location)))
            continue;
        frame.function = is_new ? caller.function : NULL_TREE;
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            reached.push_back(call->callee->ultimate_alias_target());
        ipa_ref *reference;
        for (unsigned index = 0; node->iterate_reference(index, reference); index++)
            if (cgraph_node *body = dyn_cast<cgraph_node *>(reference->referred))
                reached.push_back(body);
    }
}

void find_library_callers()
{
    cgraph_node *caller;
    FOR_EACH_DEFINED_FUNCTION(caller)
    for (cgraph_edge *call = is_library(caller) ? nullptr : caller->callees; call;
         call = call->next_callee)
        if (call->call_stmt && gimple_has_location(call->call_stmt))
            note_caller(call->callee->ultimate_alias_target(),
                        {caller->decl, get_pure_location(gimple_location(call->call_stmt))});
}

void mark_library_callers()
{
    for (auto &entry : library_callers)
        gt_ggc_mx(entry.second.function);
}

std::vector<Frame> shown_frames(location_t location)
{
    std::vector<Frame> frames = inline_frames(location);
    auto caller = library_callers.find(DECL_UID(DECL_ORIGIN(current_function_decl)));
    if (caller != library_callers.end() && caller->second.function &&
        frames[user_frame(frames)].is_library())
        frames.push_back(caller->second);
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

/* With its separator. A lambda's class has no name that the user could know. */
static std::string scope_name(tree scope)
{
    if (!scope || lang_GNU_Fortran() || TREE_CODE(scope) == TRANSLATION_UNIT_DECL)
        return "";
    if (TREE_CODE(scope) == FUNCTION_DECL)
        return function_name(scope) + "::";
    std::string outer = scope_name(get_containing_scope(scope));
    tree name = TYPE_P(scope)   ? TYPE_IDENTIFIER(scope)
                : DECL_P(scope) ? DECL_NAME(scope)
                                : NULL_TREE;
    std::string text = name ? IDENTIFIER_POINTER(name) : "";
    bool is_spelt =
        !text.empty() && text.find_first_of(".:<") == std::string::npos && text.rfind("__", 0) != 0;
    return is_spelt ? outer + text + "::" : outer;
}

std::string function_name(tree function)
{
    std::string name = source_name(function);
    auto parent = names_by_symbol.find(name);
    if (parent != names_by_symbol.end())
        return parent->second;
    tree origin = DECL_ORIGIN(function);
    return scope_name(DECL_CONTEXT(origin)) + (DECL_LAMBDA_FUNCTION_P(origin) ? "lambda" : name);
}

} // namespace ear
