/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops whose length is known on entry. GCC's own analysis fails on most of them this late. */
#ifndef EAR_PLUGIN_COUNTED_LOOP_H
#define EAR_PLUGIN_COUNTED_LOOP_H

#include "plugin/code.h"

namespace ear
{

/* A loop that ends in `if (variable + offset <comparison> bound) repeat`, where the variable is a
   PHI of its header that moves by `step`. */
struct CountedLoop {
    edge exit;
    unsigned variable_index; /* among the header's PHIs */
    int64_t offset, step;
    tree_code comparison;
    bool may_start_past_bound;
    bool bound_is_right; /* its side in the exit's condition */

    tree tested(const gcond *condition) const;
    tree bound(const gcond *condition) const;
    void set_bound(gcond *condition, tree bound) const;

    /* As a word. */
    tree iterations(Code &code, tree start, tree bound) const;

    /* A bound that stops the loop after `count` iterations, from 1 to iterations(). */
    tree nearer_bound(Code &code, tree start, tree bound, tree count) const;
};

std::optional<CountedLoop> match_counted_loop(class loop *loop);

} // namespace ear

#endif
