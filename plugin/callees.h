/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is known of the functions that a function calls. GCC compiles callees first where it can. */
#ifndef EAR_PLUGIN_CALLEES_H
#define EAR_PLUGIN_CALLEES_H

#include "plugin/gcc.h"

namespace ear
{

struct Summary {
    bool counts_units;      /* it has a gate, or may call a function that has one */
    bool takes_unit;        /* on entry it takes the token that it is handed */
    bool hands_back_blocks; /* its caller may be the one to name an allocation */
};

void record_summary(tree function, Summary summary);

/* Null for a callee that is elsewhere, not yet compiled, or reached through a pointer. */
const Summary *callee_summary(gcall *call);

/* Whether the callee may have been compiled with the plugin. */
bool may_run_user_code(gcall *call);

/* Nothing is known of the callee, so it may call back. */
bool may_recurse(gcall *call);

bool may_count_units(gcall *call);

/* The function being compiled, or the one that it is a clone of. */
bool calls_itself(gcall *call);

/* Finds the functions that libraries will call. Run it once, on the whole call graph. */
void find_callbacks();

/* The callee may read its return address, which a second copy of the call would change. */
bool may_see_call_site(gcall *call);

/* Its caller is probably not instrumented, and so cannot select it. */
bool is_callback(tree function);
bool is_parallel_body(tree function);

std::vector<gcall *> calls_in(function *fn);

} // namespace ear

#endif
