/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What GCC 12 added and the passes use. Only gcc.h includes this. */
#ifndef EAR_PLUGIN_GCC_11_H
#define EAR_PLUGIN_GCC_11_H

inline bool startswith(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

inline void suppress_warning(tree value)
{
    TREE_NO_WARNING(value) = 1;
}

inline void suppress_warning(gimple *statement)
{
    gimple_set_no_warning(statement, true);
}

inline std::vector<class loop *> loops_list(function *fn, unsigned flags)
{
    std::vector<class loop *> loops;
    class loop *each;
    FOR_EACH_LOOP_FN (fn, each, flags)
        loops.push_back(each);
    return loops;
}

#endif
