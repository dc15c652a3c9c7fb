/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/exclusions.h"

#include "plugin/frames.h"

#include "langhooks.h"

#include <fnmatch.h>

namespace ear
{

namespace
{

using Patterns = std::vector<std::string>;
Patterns function_patterns, file_patterns, measured_patterns;

/* A pattern may leave out what comes before a separator: the folder, or the class. */
void add_patterns(Patterns &patterns, const char *list, const char *separator)
{
    for (const char *end; *list; list = end + strspn(end, ", ")) {
        end = list + strcspn(list, ",");
        std::string pattern(list, end);
        pattern.erase(pattern.find_last_not_of(' ') + 1);
        if (pattern.rfind("./", 0) == 0)
            pattern.erase(0, 2);
        if (!pattern.empty() && pattern.back() == '/')
            pattern += '*';
        patterns.insert(patterns.end(), {pattern, std::string("*") + separator + pattern});
    }
}

bool matches(const Patterns &patterns, const char *text, int flags = 0)
{
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string &pattern) {
        return fnmatch(pattern.c_str(), text, flags) == 0;
    });
}

bool is_in_excluded_file(tree function)
{
    const char *file = DECL_SOURCE_FILE(function);
    if (!file || file_patterns.empty())
        return false;
    /* Build systems name one file in many ways. */
    char *real = lrealpath(file);
    bool is_match = matches(file_patterns, file) || matches(file_patterns, real);
    free(real);
    return is_match;
}

bool is_excluded_by_user(tree function)
{
    static std::unordered_map<unsigned, bool> verdicts;
    auto [verdict, is_new] = verdicts.emplace(DECL_UID(function), false);
    if (is_new)
        verdict->second = lookup_attribute("no_instrument_function", DECL_ATTRIBUTES(function)) ||
                          is_in_excluded_file(function) ||
                          (!function_patterns.empty() &&
                           matches(function_patterns, function_name(function).c_str(),
                                   lang_GNU_Fortran() ? FNM_CASEFOLD : 0));
    return verdict->second;
}

/* These run before there is a thread state, or have no frame to call a hook from. */
bool cannot_call_hooks(tree function)
{
    for (const char *attribute : {"naked", "interrupt"})
        if (lookup_attribute(attribute, DECL_ATTRIBUTES(function)))
            return true;
    ipa_ref *alias;
    FOR_EACH_ALIAS (cgraph_node::get(function), alias)
        if (alias->referring->ifunc_resolver)
            return true;
    return false;
}

} // namespace

void exclude_functions(const char *patterns)
{
    add_patterns(function_patterns, patterns, "::");
}

void exclude_files(const char *patterns)
{
    add_patterns(file_patterns, patterns, "/");
}

bool is_excluded(tree function)
{
    return cannot_call_hooks(function) || is_excluded_by_user(function);
}

void measure_functions(const char *patterns)
{
    add_patterns(measured_patterns, patterns, "::");
}

bool is_measured(tree function)
{
    return !measured_patterns.empty() && !DECL_ARTIFICIAL(function) &&
           !DECL_IN_SYSTEM_HEADER(function) && !is_excluded(function) &&
           matches(measured_patterns, function_name(function).c_str(),
                   lang_GNU_Fortran() ? FNM_CASEFOLD : 0);
}

bool is_excluded(gimple *statement)
{
    std::vector<Frame> frames = inline_frames(gimple_location(statement));
    return std::any_of(frames.begin(), frames.end(),
                       [](const Frame &frame) { return is_excluded_by_user(frame.function); });
}

} // namespace ear
