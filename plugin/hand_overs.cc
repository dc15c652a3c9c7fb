/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/hand_overs.h"

#include "plugin/callees.h"
#include "plugin/machine.h"

#include "internal-fn.h"

namespace ear
{

namespace
{

/* Prefixes, which take in variants and Fortran's spellings. */
constexpr const char *releasing_functions[] = {"__atomic_thread_fence",
                                               "__builtin_GOMP_atomic_end",
                                               "__builtin_GOMP_critical_end",
                                               "__builtin_GOMP_critical_name_end",
                                               "__builtin_GOMP_doacross_post",
                                               "__builtin_GOMP_doacross_ull_post",
                                               "__builtin_GOMP_ordered_end",
                                               "__builtin_GOMP_single_copy_end",
                                               "__builtin_GOMP_task",
                                               "__sync_synchronize",
                                               "_M_start_thread",
                                               "cnd_",
                                               "mtx_unlock",
                                               "omp_fulfill_event",
                                               "omp_unset_",
                                               "pthread_barrier_wait",
                                               "pthread_cond_",
                                               "pthread_create",
                                               "pthread_mutex_unlock",
                                               "pthread_rwlock_unlock",
                                               "pthread_spin_unlock",
                                               "sem_post",
                                               "thrd_create"};

/* Before glibc 2.34, libstdc++ calls the thread library through aliases with this prefix. */
constexpr char alias_prefix[] = "__gthrw_";

std::string callee_name(gcall *call)
{
    if (gimple_call_internal_p(call))
        return internal_fn_name(gimple_call_internal_fn(call));
    tree callee = gimple_call_fndecl(call);
    std::string name = callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
    return name.rfind(alias_prefix, 0) == 0 ? name.substr(strlen(alias_prefix)) : name;
}

/* The memory order comes last; a compare-and-exchange has a weaker one after it. */
bool is_relaxed(gcall *call, const std::string &name)
{
    bool has_two_orders =
        name == "ATOMIC_COMPARE_EXCHANGE" || name.rfind("__atomic_compare_exchange", 0) == 0;
    unsigned order = gimple_call_num_args(call) - (has_two_orders ? 2 : 1);
    return name.rfind("__sync_", 0) != 0 && integer_zerop(gimple_call_arg(call, order));
}

bool hands_over(gcall *call)
{
    constexpr unsigned atomic_store = EAR_SITE_ATOMIC | EAR_SITE_STORE;
    std::string name = callee_name(call);
    for (const Access &access : builtin_accesses(call))
        if ((access.site.flags & atomic_store) == atomic_store)
            return !is_relaxed(call, name);
    return std::any_of(std::begin(releasing_functions), std::end(releasing_functions),
                       [&](const char *prefix) { return name.rfind(prefix, 0) == 0; });
}

} // namespace

void add_hand_over_hooks(function *fn)
{
    bool is_outlined = cgraph_node::get(fn->decl)->parallelized_function;
    for (gcall *call : calls_in(fn)) {
        if (is_outlined)
            gimple_call_set_tail(call, false);
        if (hands_over(call)) {
            Code code(gimple_location(call));
            add_logging_hook(code, EAR_HOOK_HAND_OVER);
            code.insert_before(call);
        }
    }
    if (!is_outlined)
        return;
    for (edge way_out : EXIT_BLOCK_PTR_FOR_FN(fn)->preds)
        if (auto *end = safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_nondebug_bb(way_out->src)))) {
            Code code(gimple_location(end));
            add_logging_hook(code, EAR_HOOK_BODY_END);
            code.insert_before(end);
        }
}

} // namespace ear
