/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/callees.h"

#include "plugin/regions.h"

namespace ear
{

/* By DECL_UID. */
static std::unordered_map<unsigned, Summary> summaries;
static std::unordered_set<unsigned> callbacks, parallel_bodies, return_address_readers;
static bool has_pointer_to_reader;

void record_summary(tree function, Summary summary)
{
    summaries[DECL_UID(function)] = summary;
}

const Summary *callee_summary(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    if (!node)
        return nullptr;
    tree target = node->ultimate_alias_target()->decl;
    auto found = summaries.find(DECL_UID(target));
    bool may_be_replaced = DECL_WEAK(target) && !DECL_COMDAT(target);
    return found == summaries.end() || may_be_replaced ? nullptr : &found->second;
}

bool may_run_user_code(gcall *call)
{
    if (gimple_call_internal_p(call) || (gimple_call_flags(call) & ECF_LEAF))
        return false;
    /* The OpenMP library runs bodies and tasks. */
    tree callee = gimple_call_fndecl(call);
    return !callee || !fndecl_built_in_p(callee) ||
           startswith(IDENTIFIER_POINTER(DECL_NAME(callee)), "__builtin_GOMP");
}

bool may_recurse(gcall *call)
{
    return may_run_user_code(call) && !gimple_call_noreturn_p(call) && !callee_summary(call);
}

bool may_count_units(gcall *call)
{
    const Summary *summary = callee_summary(call);
    return begins_region(call) || ends_region(call) || may_recurse(call) ||
           (summary && summary->counts_units && !gimple_call_noreturn_p(call));
}

bool calls_itself(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && DECL_ORIGIN(callee) == DECL_ORIGIN(current_function_decl);
}

static void note_function_arguments(gcall *call)
{
    if (tree body = parallel_body(call))
        parallel_bodies.insert(DECL_UID(body));
    for (unsigned index = 0; index < gimple_call_num_args(call); index++) {
        tree argument = gimple_call_arg(call, index);
        if (TREE_CODE(argument) == ADDR_EXPR &&
            TREE_CODE(TREE_OPERAND(argument, 0)) == FUNCTION_DECL)
            callbacks.insert(DECL_UID(TREE_OPERAND(argument, 0)));
    }
}

/* -finstrument-functions makes every function read it, for a profiler's eyes only. */
static void note_return_address(cgraph_node *caller, tree callee)
{
    if (fndecl_built_in_p(callee, BUILT_IN_RETURN_ADDRESS) &&
        !flag_instrument_function_entry_exit) {
        return_address_readers.insert(DECL_UID(DECL_ORIGIN(caller->decl)));
        has_pointer_to_reader |= caller->address_taken;
    }
}

void find_callbacks()
{
    cgraph_node *caller;
    FOR_EACH_FUNCTION (caller)
        for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
            if (call->call_stmt && !call->callee->definition) {
                note_function_arguments(call->call_stmt);
                note_return_address(caller, call->callee->decl);
            }
}

bool may_see_call_site(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee ? return_address_readers.count(DECL_UID(DECL_ORIGIN(callee)))
                  : has_pointer_to_reader && !gimple_call_internal_p(call);
}

bool is_callback(tree function)
{
    return callbacks.count(DECL_UID(function)) || DECL_STATIC_CONSTRUCTOR(function) ||
           DECL_STATIC_DESTRUCTOR(function) ||
           (DECL_NAME(function) && MAIN_NAME_P(DECL_NAME(function)));
}

bool is_parallel_body(tree function)
{
    return parallel_bodies.count(DECL_UID(function));
}

std::vector<gcall *> calls_in(function *fn)
{
    std::vector<gcall *> calls;
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)))
                calls.push_back(call);
    return calls;
}

} // namespace ear
