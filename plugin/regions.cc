/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/regions.h"

#include "plugin/callees.h"
#include "plugin/exclusions.h"
#include "plugin/expression.h"
#include "plugin/frames.h"
#include "plugin/pragma.h"
#include "plugin/statements.h"
#include "plugin/machine.h"

#include "langhooks.h"
#include "tree-dfa.h"

namespace ear
{

tree begin_function, end_function, name_function;

namespace
{

/* Its arguments are the hook, the offset of its record, and its value. */
gcall *build_hook_call(ear_hook hook, size_t record, tree value, location_t location)
{
    bool is_begin = hook == EAR_HOOK_BEGIN || hook == EAR_HOOK_OPEN,
         is_name = hook == EAR_HOOK_NAME;
    tree &function = is_begin ? begin_function : is_name ? name_function : end_function;
    if (!function) {
        function = build_fn_decl(is_begin  ? "__eartrace_begin"
                                 : is_name ? "__eartrace_name"
                                           : "__eartrace_end",
                                 build_function_type_list(word_type(), word_type(), word_type(),
                                                          TREE_TYPE(value), NULL_TREE));
        DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    }
    gcall *call =
        gimple_build_call(function, 3, word(hook), word(static_cast<int64_t>(record)), value);
    gimple_set_location(call, location);
    return call;
}

gcall *build_begin(size_t record, tree ticket, location_t location)
{
    gcall *call = build_hook_call(EAR_HOOK_BEGIN, record, word(0), location);
    gimple_call_set_lhs(call, ticket);
    return call;
}

gcall *build_end(tree ticket, location_t location)
{
    return build_hook_call(EAR_HOOK_END, 0, ticket, location);
}

tree new_variable(tree type, const char *name)
{
    tree variable = create_tmp_var_raw(type, name);
    DECL_CONTEXT(variable) = current_function_decl;
    DECL_SEEN_IN_BIND_EXPR_P(variable) = 1;
    suppress_warning(variable);
    return variable;
}

gbind *outermost_scope()
{
    return as_a<gbind *>(gimple_seq_first_stmt(gimple_body(current_function_decl)));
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

/* A coroutine is out of its regions while it is suspended, and may resume on another thread. It
   comes to the label for resuming also when it has not suspended. */
bool follow_suspensions(gimple_seq &body, size_t record, tree ticket)
{
    std::unordered_set<tree> resumptions;
    for_each_statement(body, [&](gimple_stmt_iterator &at) {
        gimple *statement = gsi_stmt(at);
        location_t location = gimple_location(statement);
        glabel *label = dyn_cast<glabel *>(statement);
        if (gimple_call_internal_p(statement, IFN_CO_YIELD)) {
            resumptions.insert(TREE_OPERAND(gimple_call_arg(statement, 2), 0));
        } else if (gimple_call_internal_p(statement, IFN_CO_SUSPN)) {
            gsi_insert_before(&at, build_end(ticket, location), GSI_SAME_STMT);
        } else if (label && resumptions.count(gimple_label_label(label))) {
            /* After those of the regions around this one. */
            while (!gsi_one_before_end_p(at) &&
                   (begins_region(gsi_stmt(at)->next) || ends_region(gsi_stmt(at)->next)))
                gsi_next(&at);
            gsi_insert_after(&at, build_end(ticket, location), GSI_NEW_STMT);
            gsi_insert_after(&at, build_begin(record, ticket, location), GSI_NEW_STMT);
        }
    });
    return !resumptions.empty();
}

/* { ticket = begin(); try { body } finally { end(ticket); } }. The end pragma can lie deeper, in
   the scope of a variable with a cleanup. Then it ends the region there, and spends the ticket. */
void scope_region(gimple_stmt_iterator &at, const Marker &marker, gimple_seq &on_entry)
{
    location_t location = gimple_location(gsi_stmt(at));
    tree ticket = new_variable(word_type(), "ear_ticket");
    gimple_seq body = take_region_body(at, {marker.pair, ticket});
    gimple_stmt_iterator last = gsi_last(body);
    if (!gsi_end_p(last) && ends_region(gsi_stmt(last)) &&
        gimple_call_arg(gsi_stmt(last), 2) == ticket)
        gsi_remove(&last, true);

    size_t record = add_region(marker.region).offset;
    bool outlasts_scope = follow_suspensions(body, record, ticket);
    if (outlasts_scope) {
        gimple_bind_append_vars(outermost_scope(), ticket);
        gimple_seq_add_stmt(&on_entry, gimple_build_assign(ticket, word(0)));
    }
    gimple_seq scope = nullptr;
    gimple_seq_add_stmt(&scope, build_begin(record, ticket, location));
    gimple_seq_add_stmt(
        &scope, gimple_build_try(body, gimple_seq_alloc_with_stmt(build_end(ticket, location)),
                                 GIMPLE_TRY_FINALLY));
    gsi_replace(&at, gimple_build_bind(outlasts_scope ? NULL_TREE : ticket, scope, NULL_TREE),
                false);
}

/* A region that has no end marker takes the rest of the body. */
void scope_function(tree function, gimple_seq &on_entry)
{
    location_t location = DECL_SOURCE_LOCATION(function);
    Marker marker{true, 0, {place_at(function_name(function) + "()", location), ""}};
    gimple_seq *body = gimple_bind_body_ptr(outermost_scope());
    gimple_stmt_iterator start = gsi_start(*body);
    gsi_insert_before(&start, gimple_build_nop(), GSI_NEW_STMT);
    gimple_set_location(gsi_stmt(start), location);
    scope_region(start, marker, on_entry);
}

/* A Fortran string has no terminator, and its length follows it. */
std::string literal_argument(gcall *call)
{
    tree literal = gimple_call_arg(call, 0);
    while (TREE_CODE(literal) == ADDR_EXPR ||
           (TREE_CODE(literal) == ARRAY_REF &&
            operand_equal_p(TREE_OPERAND(literal, 1), array_ref_low_bound(literal))))
        literal = TREE_OPERAND(literal, 0);
    return TREE_CODE(literal) == STRING_CST ? TREE_STRING_POINTER(literal) : "";
}

gimple *build_naming(gcall *call)
{
    location_t location = gimple_location(call);
    tree naming = new_variable(build_array_type_nelts(word_type(), 3), "ear_naming");
    tree value = new_variable(word_type(), "ear_value");
    TREE_ADDRESSABLE(naming) = 1;
    DECL_CHAIN(naming) = value;
    gimple_seq sequence = nullptr;
    for (unsigned index = 0; index < 3; index++) {
        tree place = build4(ARRAY_REF, word_type(), naming, size_int(index), NULL_TREE, NULL_TREE);
        gimple_seq_add_stmt(&sequence,
                            gimple_build_assign(value, NOP_EXPR, gimple_call_arg(call, index)));
        gimple_seq_add_stmt(&sequence, gimple_build_assign(place, value));
    }
    gimple_seq_add_stmt(&sequence, build_hook_call(EAR_HOOK_NAME,
                                                   add_receiver({place_at("", location)}).offset,
                                                   build_fold_addr_expr(naming), location));
    return gimple_build_bind(naming, sequence, NULL_TREE);
}

/* What stands for a call of eartrace.h; null for any other. */
gimple *build_manual_call(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee || !DECL_NAME(callee) || gimple_call_lhs(call))
        return nullptr;
    location_t location = gimple_location(call);
    unsigned count = gimple_call_num_args(call);
    if (id_equal(DECL_NAME(callee), "eartrace_end") && count == 0)
        return build_hook_call(EAR_HOOK_CLOSE, 0, word(0), location);
    if (id_equal(DECL_NAME(callee), "eartrace_name") && count == 3 && !lang_GNU_Fortran())
        return build_naming(call);
    if (!id_equal(DECL_NAME(callee), "eartrace_begin") || count == 0)
        return nullptr;
    Region region{place_at(literal_argument(call), location), ""};
    check_region_name(region.place.name, location);
    return build_hook_call(EAR_HOOK_OPEN, add_region(region).offset, word(0), location);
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
    auto hook = static_cast<ear_hook>(tree_to_uhwi(gimple_call_arg(call, 0)));
    size_t record = tree_to_uhwi(gimple_call_arg(call, 1));
    HookValues values{gimple_call_arg(call, 2)};
    Operand operand = begins_region(call) ? region_operand(record)
                      : ends_region(call) ? Operand{}
                                          : receiver_operand(record);
    if (tree ticket = gimple_call_lhs(call)) {
        gimple_call_set_lhs(call, NULL_TREE);
        code.assign(ticket, add_answering_hook(code, hook, operand, values).first);
    } else {
        add_hook(code, hook, operand, values);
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
    if (!regions_by_body.count(DECL_UID(body)) ||
        Frame{body, DECL_SOURCE_LOCATION(body)}.is_library()) {
        Region region;
        Frame frame{body, DECL_SOURCE_LOCATION(body)};
        if (frame.is_library()) {
            std::vector<Frame> frames = shown_frames(gimple_location(call));
            frame = frames[user_frame(frames)];
        }
        region.place = place_at(function_name(frame.function), frame.location);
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
    gimple_seq on_entry = nullptr;
    for_each_statement(fn->gimple_body, [&](gimple_stmt_iterator &at) {
        gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
        if (gimple *replacement = call ? build_manual_call(call) : nullptr)
            gsi_replace(&at, replacement, false);
        else if (auto marker = read_marker(gsi_stmt(at)); marker && marker->is_begin)
            scope_region(at, *marker, on_entry);
    });
    if (is_measured(fn->decl))
        scope_function(fn->decl, on_entry);
    if (on_entry) {
        gimple_stmt_iterator start = gsi_start(*gimple_bind_body_ptr(outermost_scope()));
        gsi_insert_seq_before(&start, on_entry, GSI_SAME_STMT);
    }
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
        if (begins_region(call) || ends_region(call) || calls(call, name_function)) {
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
