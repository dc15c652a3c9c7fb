/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/regions.h"

#include "plugin/callees.h"
#include "plugin/expression.h"
#include "plugin/frames.h"
#include "plugin/pragma.h"
#include "plugin/machine.h"

#include "gimple-walk.h"
#include "tree-dfa.h"

namespace ear
{

tree begin_function, end_function;

namespace
{

gcall *build_region_call(tree &function, const char *name, tree result, tree argument,
                         location_t location)
{
    if (!function) {
        function = build_fn_decl(name, build_function_type_list(result, word_type(), NULL_TREE));
        DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    }
    gcall *call = gimple_build_call(function, 1, argument);
    gimple_set_location(call, location);
    return call;
}

gcall *build_end(tree ticket, location_t location)
{
    return build_region_call(end_function, "__eartrace_end", void_type_node, ticket, location);
}

struct Pair {
    unsigned number;
    tree ticket;
};

tree replace_end_marker(gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *walk)
{
    const Pair &pair = *static_cast<Pair *>(walk->info);
    std::optional<Marker> marker = read_marker(gsi_stmt(*at));
    if (!marker || marker->is_begin || marker->pair != pair.number)
        return NULL_TREE;
    gsi_replace(at, build_end(pair.ticket, gimple_location(gsi_stmt(*at))), false);
    *is_done = true;
    return pair.ticket;
}

/* Moves the statements after `begin`, up to the one that holds the end, into a sequence. */
gimple_seq take_region_body(gimple_stmt_iterator begin, Pair pair)
{
    gimple_seq body = nullptr;
    gsi_next(&begin);
    for (bool has_ended = false; !has_ended && !gsi_end_p(begin);) {
        walk_stmt_info walk{};
        walk.info = &pair;
        has_ended = walk_gimple_stmt(&begin, replace_end_marker, nullptr, &walk);
        gimple *statement = gsi_stmt(begin);
        gsi_remove(&begin, false);
        gimple_seq_add_stmt_without_update(&body, statement);
    }
    return body;
}

/* { ticket = begin(); try { body } finally { end(ticket); } }. The end pragma can lie deeper, in
   the scope of a variable with a cleanup. Then it ends the region there, and spends the ticket. */
tree scope_region(gimple_stmt_iterator *at, bool *, walk_stmt_info *)
{
    std::optional<Marker> marker = read_marker(gsi_stmt(*at));
    if (!marker || !marker->is_begin)
        return NULL_TREE;
    location_t location = gimple_location(gsi_stmt(*at));
    tree ticket = create_tmp_var_raw(word_type(), "ear_ticket");
    DECL_CONTEXT(ticket) = current_function_decl;
    DECL_SEEN_IN_BIND_EXPR_P(ticket) = 1;
    suppress_warning(ticket);

    gimple_seq body = take_region_body(*at, {marker->pair, ticket});
    gimple_stmt_iterator last = gsi_last(body);
    if (!gsi_end_p(last) && ends_region(gsi_stmt(last)))
        gsi_remove(&last, true);

    tree record = word(static_cast<int64_t>(add_region(marker->region).offset));
    gcall *begin =
        build_region_call(begin_function, "__eartrace_begin", word_type(), record, location);
    gimple_call_set_lhs(begin, ticket);
    gimple_seq scope = nullptr;
    gimple_seq_add_stmt(&scope, begin);
    gimple_seq_add_stmt(
        &scope, gimple_build_try(body, gimple_seq_alloc_with_stmt(build_end(ticket, location)),
                                 GIMPLE_TRY_FINALLY));
    gsi_replace(at, gimple_build_bind(ticket, scope, NULL_TREE), false);
    return NULL_TREE;
}

bool calls(gimple *statement, tree function)
{
    return function && is_gimple_call(statement) && gimple_call_fndecl(statement) == function;
}

std::string builtin_name(gimple *statement)
{
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL)
               ? IDENTIFIER_POINTER(DECL_NAME(callee))
               : "";
}

bool is_barrier(gimple *statement)
{
    std::string name = builtin_name(statement);
    for (const char *barrier : {"barrier", "loop_end", "sections_end"})
        if (std::string full = std::string("__builtin_GOMP_") + barrier;
            name == full || name == full + "_cancel")
            return true;
    return false;
}

void replace_with_hook(gcall *call)
{
    Code code(gimple_location(call));
    tree argument = gimple_call_arg(call, 0);
    if (calls(call, begin_function)) {
        tree ticket = add_answering_hook(code, EAR_HOOK_BEGIN,
                                         region_operand(tree_to_uhwi(argument)), {word(0)})
                          .first;
        if (tree target = gimple_call_lhs(call)) {
            gimple_call_set_lhs(call, NULL_TREE);
            code.assign(target, ticket);
        }
    } else {
        add_hook(code, EAR_HOOK_END, {}, {argument});
    }
    code.insert_before(call);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    unlink_stmt_vdef(call);
    gsi_remove(&at, true);
    release_defs(call);
}

tree stack_word()
{
    tree variable = create_tmp_var(word_type());
    TREE_ADDRESSABLE(variable) = 1;
    return variable;
}

void bracket_parallel(gcall *call)
{
    static std::unordered_map<unsigned, Operand> regions_by_body;
    tree body = parallel_body(call);
    if (!regions_by_body.count(DECL_UID(body))) {
        Region region;
        region.place = place_at(function_name(body), DECL_SOURCE_LOCATION(body));
        region.place.name += ":" + std::to_string(region.place.line);
        region.is_parallel = true;
        regions_by_body[DECL_UID(body)] = add_region(region);
    }

    Code code(gimple_location(call));
    /* The runtime tells teams apart by their data, which a body without any ignores. */
    if (integer_zerop(gimple_call_arg(call, 1))) {
        gimple_call_set_arg(call, 1, build_fold_addr_expr(stack_word()));
        update_stmt(call);
    }
    tree data = gimple_call_arg(call, 1);
    tree ticket =
        add_answering_hook(code, EAR_HOOK_FORK, regions_by_body[DECL_UID(body)], {data}).first;
    code.insert_before(call);
    add_hook(code, EAR_HOOK_JOIN, {}, {ticket});
    code.insert_after(call);
    gimple_call_set_tail(call, false);
}

/* Regions that a longjmp has left end where it lands. */
void unwind_after_setjmp(gcall *call)
{

    Code code(gimple_location(call));
    tree result = code.convert(word_type(), code.value_of(gimple_call_lhs(call)));
    add_hook(code, EAR_HOOK_SETJMP, {}, {result, build_fold_addr_expr(stack_word())});
    code.insert_after(call);
}

bool is_setjmp(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && gimple_call_lhs(call) && (gimple_call_flags(call) & ECF_RETURNS_TWICE) &&
           source_name(callee).find("setjmp") != std::string::npos;
}

void announce_team_body(function *fn)
{
    Code code(DECL_SOURCE_LOCATION(fn->decl));
    tree data = get_or_create_ssa_default_def(fn, DECL_ARGUMENTS(fn->decl));
    add_hook(code, EAR_HOOK_TEAM_BODY, {}, {data});
    code.append_to(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn))));
}

} // namespace

void scope_marked_regions(function *fn)
{
    walk_stmt_info walk{};
    walk_gimple_seq_mod(&fn->gimple_body, scope_region, nullptr, &walk);
}

bool begins_region(gimple *statement)
{
    return calls(statement, begin_function);
}

bool ends_region(gimple *statement)
{
    return calls(statement, end_function);
}

tree parallel_body(gimple *statement)
{
    if (builtin_name(statement).rfind("__builtin_GOMP_parallel", 0) != 0 ||
        gimple_call_num_args(statement) < 2)
        return NULL_TREE;
    tree body = gimple_call_arg(statement, 0);
    return TREE_CODE(body) == ADDR_EXPR ? TREE_OPERAND(body, 0) : NULL_TREE;
}

void add_region_hooks(function *fn, bool is_parallel_body)
{
    for (gcall *call : calls_in(fn)) {
        if (begins_region(call) || ends_region(call)) {
            replace_with_hook(call);
        } else if (parallel_body(call)) {
            bracket_parallel(call);
        } else if (is_setjmp(call)) {
            unwind_after_setjmp(call);
        } else if (is_barrier(call)) {
            Code code(gimple_location(call));
            add_hook(code, EAR_HOOK_BARRIER, {});
            code.insert_before(call);
        }
    }
    if (is_parallel_body)
        announce_team_body(fn);
}

} // namespace ear
