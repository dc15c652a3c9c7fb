/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the memory that a statement reads and writes. */
#ifndef EAR_PLUGIN_ACCESSES_H
#define EAR_PLUGIN_ACCESSES_H

#include "plugin/gcc.h"

namespace ear
{

struct Access {
    /* One of these two says where it is. */
    tree reference = NULL_TREE, pointer = NULL_TREE;
    tree bulk_size = NULL_TREE;
    tree mask = NULL_TREE, index = NULL_TREE;
    ear_site site{}; /* flags, size, and the layout of lanes */

    bool is_store() const { return site.flags & EAR_SITE_STORE; }
    ear_hook hook() const
    {
        return bulk_size ? EAR_HOOK_BULK : mask ? EAR_HOOK_LANES : EAR_HOOK_ACCESS;
    }
};

/* Loads come before stores. */
std::vector<Access> find_accesses(gimple *statement);

/* Those that a built-in function makes through its arguments. */
std::vector<Access> builtin_accesses(gcall *call);

/* The address as an expression. Call it only to build code: it marks variables addressable. */
tree address_of(const Access &access);

/* Unmarks the globals among them, once a function is compiled, or later ones would be optimized
   as if any pointer could reach them. */
void forget_taken_addresses();

Access pointer_access(tree pointer, int64_t size, unsigned flags);

/* A masked vector access; with `index` and `scale`, a gather or a scatter. */
std::optional<Access> lanes_access(bool is_store, tree vector_type, tree pointer, tree mask,
                                   tree index = NULL_TREE, tree scale = NULL_TREE);

} // namespace ear

#endif
