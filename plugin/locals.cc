/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/locals.h"

#include "plugin/assembly.h"
#include "plugin/callees.h"
#include "plugin/fortran.h"
#include "plugin/regions.h"

#include "calls.h"
#include "langhooks.h"
#include "rtl.h"
#include "varasm.h"

namespace ear
{

namespace
{

/* This much is worth naming even in a function that leaves its loops to others. */
constexpr int64_t many_bytes = 256, few_bytes = 64;
constexpr size_t most_locals = EAR_MOST_LOCALS_IN_A_FRAME, most_kept_apart = 256,
                 most_shared_names = 3;

struct Local {
    tree declaration; /* a variable, or its member */
    tree variable;
    int64_t offset, size;
};

/* Of the function being compiled. */
struct {
    std::vector<Local> locals;
    bool names_allocations;
    tree mark;
    Operand list;
} frame;

/* By DECL_UID: the arrays that OpenMP has made for each thread's part of a reduction. */
std::unordered_set<unsigned> private_arrays;

bool is_users(tree declaration)
{
    if (private_arrays.count(DECL_UID(declaration)))
        return true;
    return DECL_NAME(declaration) &&
           (!DECL_ARTIFICIAL(declaration) || is_equivalence(declaration)) &&
           !startswith(IDENTIFIER_POINTER(DECL_NAME(declaration)), ".");
}

/* Text is left out: many brief functions have a buffer for it. */
void add_local(tree declaration, tree variable, int64_t offset)
{
    tree type = TREE_TYPE(declaration);
    int64_t size = int_size_in_bytes(type);
    if (is_users(declaration) && size > 0 && size <= INT_MAX &&
        int_size_in_bytes(strip_array_types(type)) > 1)
        frame.locals.push_back({declaration, variable, offset, size});
}

/* A parallel construct's shared variables, or pointers to them, are members of one record. */
void add_variable(tree variable)
{
    if (!(VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) || is_global_var(variable) ||
        DECL_HAS_VALUE_EXPR_P(variable) || is_gimple_reg(variable) ||
        !(TREE_ADDRESSABLE(variable) || DECL_MODE(variable) == BLKmode))
        return;
    if (!DECL_NAME(variable) || !startswith(IDENTIFIER_POINTER(DECL_NAME(variable)), ".omp_data_o"))
        return add_local(variable, variable, 0);
    for (tree member = TYPE_FIELDS(TREE_TYPE(variable)); member; member = DECL_CHAIN(member))
        if (tree_fits_shwi_p(byte_position(member)))
            add_local(member, variable, int_byte_position(member));
}

/* Of the variable that a call to alloca is for; else null. */
tree allocated_name(gcall *call)
{
    tree result = gimple_alloca_call_p(call) ? gimple_call_lhs(call) : NULL_TREE;
    return result && TREE_CODE(result) == SSA_NAME ? SSA_NAME_IDENTIFIER(result) : NULL_TREE;
}

bool may_run_long(function *fn, bool has_many_bytes)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        if (bb_loop_depth(block) > 1)
            return true;
    std::vector<gcall *> calls = calls_in(fn);
    return std::any_of(calls.begin(), calls.end(), [&](gcall *call) {
        return parallel_body(call) ||
               ((has_many_bytes || bb_loop_depth(gimple_bb(call)) > 0) && may_count_units(call));
    });
}

bool is_main(tree function)
{
    return id_equal(DECL_ASSEMBLER_NAME(function), lang_GNU_Fortran() ? "MAIN__" : "main");
}

MemoryName name_of(const std::string &name, location_t location)
{
    return {place_at(name + " (stack)", location)};
}

/* An ear_frame_mark in the function being compiled. */
class Mark
{
  public:
    Mark() : variable(create_tmp_var(build_array_type_nelts(word_type(), 3), "ear_mark"))
    {
        TREE_ADDRESSABLE(variable) = 1;
    }

    /* The same for the same source, and unlike any other mark's. */
    static tree new_token()
    {
        static hashval_t token = htab_hash_string(lbasename(main_input_filename));
        token = iterative_hash_hashval_t(
            htab_hash_string(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(current_function_decl))),
            token);
        return word(token >> 1 | 1);
    }

    /* Ends `code` with a branch, which `place` puts in the function. */
    template <typename Place>
    void set(Code &code, Operand list, tree token, HookValues extent, bool never_skips,
             Place place) const
    {
        tree left = code.compute(PLUS_EXPR, load_state(code, skips), word(-1));
        store_state(code, skips, left);
        code.branch_if(LT_EXPR, left, word(never_skips ? EAR_NEVER / 2 : 0));
        basic_block listing = add_then_block(place(), profile_probability::unlikely());

        store(code, offsetof(ear_frame_mark, start), extent.first);
        store(code, offsetof(ear_frame_mark, size), extent.second);
        HookValues answer = add_answering_hook(
            code, EAR_HOOK_FRAME, list, {code.value_of(build_fold_addr_expr(variable)), token});
        store_state(code, skips, answer.first);
        code.append_to(listing);

        store(code, offsetof(ear_frame_mark, token), token);
        code.prepend_to(single_succ(listing));
    }

    void clear_before(gimple *statement) const
    {
        Code code(gimple_location(statement));
        code.branch_if(LE_EXPR, load_state(code, skips), word(0));
        basic_block ending =
            add_then_block(code.insert_before(statement), profile_probability::even());
        add_logging_hook(code, EAR_HOOK_FRAME_END);
        code.append_to(ending);
        store(code, offsetof(ear_frame_mark, token), word(0));
        code.insert_before(statement);
    }

    tree variable;

  private:
    static size_t next_slot()
    {
        static size_t count = htab_hash_string(lbasename(main_input_filename));
        return count++ % EAR_FRAME_SLOTS;
    }

    const size_t skips = offsetof(ear_state, frames_to_skip) + next_slot() * sizeof(int64_t);

    void store(Code &code, size_t offset, tree value) const
    {
        tree member = build4(ARRAY_REF, word_type(), variable, size_int(offset / sizeof(int64_t)),
                             NULL_TREE, NULL_TREE);
        TREE_THIS_VOLATILE(member) = 1;
        code.assign(member, value);
    }
};

std::vector<gimple *> ways_out(function *fn)
{
    std::vector<gimple *> statements;
    for (gcall *call : calls_in(fn))
        if (gimple_call_tail_p(call))
            statements.push_back(call);
    edge exit;
    edge_iterator exits;
    FOR_EACH_EDGE (exit, exits, EXIT_BLOCK_PTR_FOR_FN(fn)->preds)
        statements.push_back(gsi_stmt(gsi_last_bb(exit->src)));
    return statements;
}

bool ends_scope_of(gcall *call, gcall *allocation)
{
    tree scope = gimple_block(allocation);
    while (scope && TREE_CODE(scope) == BLOCK && scope != gimple_block(call))
        scope = BLOCK_SUPERCONTEXT(scope);
    return gimple_call_builtin_p(call, BUILT_IN_STACK_RESTORE) && scope == gimple_block(call);
}

/* Each has a mark of its own, whose token changes with the array's place and size. The function's
   two copies share it. */
void mark_allocations(function *fn, bool never_skips)
{
    struct Array {
        Mark mark;
        tree token = Mark::new_token();
    };
    std::map<std::pair<tree, location_t>, Array> arrays;
    std::vector<gcall *> calls = calls_in(fn);
    for (gcall *call : calls) {
        tree name = allocated_name(call);
        if (!name || stmt_ends_bb_p(call))
            continue;
        auto [entry, is_new] = arrays.try_emplace({name, gimple_location(call)});
        auto &[mark, seed] = entry->second;
        Code code(gimple_location(call));
        tree start = code.convert(word_type(), gimple_call_lhs(call)),
             size = code.convert(word_type(), gimple_call_arg(call, 0));
        tree token = code.compute(BIT_XOR_EXPR, code.compute(BIT_XOR_EXPR, start, seed),
                                  code.compute(LROTATE_EXPR, size, word(32)));
        mark.set(code, add_receiver(name_of(source_name(name), gimple_location(call))), token,
                 {start, size}, never_skips && bb_loop_depth(gimple_bb(call)) == 0,
                 [&] { return code.insert_after(call); });
        if (!is_new)
            continue;
        for (gcall *other : calls)
            if (ends_scope_of(other, call))
                mark.clear_before(other);
        for (gimple *way_out : ways_out(fn))
            mark.clear_before(way_out);
    }
}

/* Small variables get rooms of their own, by living from the function's entry to its end. */
void keep_apart(function *fn, Code &on_entry)
{
    std::unordered_set<tree> small;
    for (const Local &local : frame.locals)
        if (small.size() < most_kept_apart && VAR_P(local.variable) && local.size <= few_bytes &&
            small.insert(local.variable).second) {
            Assembly mention;
            mention.input("m", local.variable);
            mention.add_to(on_entry);
        }
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gimple *end = gsi_stmt(at);
                gimple_clobber_p(end) && small.count(gimple_assign_lhs(end))) {
                unlink_stmt_vdef(end);
                gsi_replace(&at, gimple_build_nop(), false);
                release_defs(end);
            }
}

/* A variable's distance from the mark, if it is fixed. */
std::optional<int64_t> place_of(tree variable)
{
    if (!DECL_RTL_SET_P(variable) || !MEM_P(DECL_RTL(variable)))
        return std::nullopt;
    poly_int64 offset, mark_offset;
    HOST_WIDE_INT distance;
    rtx base = strip_offset(XEXP(DECL_RTL(variable), 0), &offset);
    if (rtx_equal_p(base, strip_offset(XEXP(DECL_RTL(frame.mark), 0), &mark_offset)) &&
        (offset - mark_offset).is_constant(&distance) && abs_hwi(distance) <= INT_MAX)
        return distance;
    return std::nullopt;
}

/* Variables that are not alive together may have been given the same room. */
MemoryName name_of(const std::vector<Local> &sharers)
{
    std::vector<std::string> names;
    std::string text;
    for (const Local &local : sharers)
        if (std::string name = source_name(local.declaration);
            std::find(names.begin(), names.end(), name) == names.end()) {
            names.push_back(name);
            if (names.size() <= most_shared_names + 1)
                text += (text.empty() ? "" : " or ") +
                        (names.size() > most_shared_names ? "..." : name);
        }
    return name_of(text, DECL_SOURCE_LOCATION(sharers[0].declaration));
}

/* They are named after their variable, which is the user's. */
void find_private_arrays(function *fn)
{
    std::unordered_set<std::string> names;
    std::vector<tree> arrays;
    for (unsigned index = 0; index < vec_safe_length(fn->local_decls); index++)
        if (tree variable = (*fn->local_decls)[index]; is_users(variable))
            names.insert(source_name(variable));
        else if (TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE)
            arrays.push_back(variable);
    for (tree array : arrays)
        if (names.count(source_name(array)))
            private_arrays.insert(DECL_UID(array));
}

} // namespace

void name_stack_storage(function *fn)
{
    find_private_arrays(fn);
    for (gcall *call : calls_in(fn)) {
        tree storage = gimple_alloca_call_p(call) ? gimple_call_lhs(call) : NULL_TREE;
        if (!storage || !VAR_P(storage))
            continue;
        tree pointer = storage;
        for (gimple *next = call->next; next && is_gimple_assign(next); next = next->next) {
            if (gimple_assign_rhs1(next) != pointer)
                continue;
            pointer = gimple_assign_lhs(next);
            if (VAR_P(pointer) && DECL_NAME(pointer)) {
                if (!DECL_NAME(storage))
                    DECL_NAME(storage) = DECL_NAME(pointer);
                if (!gimple_has_location(call))
                    gimple_set_location(call, gimple_location(next));
                break;
            }
        }
    }
}

void choose_locals(function *fn)
{
    frame = {};
    for (tree parameter = DECL_ARGUMENTS(fn->decl); parameter; parameter = DECL_CHAIN(parameter))
        add_variable(parameter);
    for (unsigned index = 0; index < vec_safe_length(fn->local_decls); index++)
        add_variable((*fn->local_decls)[index]);
    std::stable_sort(frame.locals.begin(), frame.locals.end(),
                     [](const Local &a, const Local &b) { return a.size > b.size; });

    frame.names_allocations = fn->calls_alloca;
    int64_t bytes = fn->calls_alloca ? many_bytes : 0;
    for (const Local &local : frame.locals)
        bytes += local.size;
    if (!bytes || fn->calls_setjmp || fn->has_nonlocal_label ||
        !may_run_long(fn, bytes >= many_bytes))
        frame = {};
}

void mark_frame(function *fn)
{
    /* These cost more than their hooks, and may hold their variables for the whole run. */
    bool never_skips = is_parallel_body(fn->decl) || is_main(fn->decl);
    if (frame.names_allocations)
        mark_allocations(fn, never_skips);
    if (frame.locals.empty())
        return;
    Mark mark;
    frame.mark = mark.variable;
    frame.list = reserve_receivers(std::min(frame.locals.size(), most_locals) + 1);
    Code code(DECL_SOURCE_LOCATION(fn->decl));
    keep_apart(fn, code);
    mark.set(code, frame.list, Mark::new_token(), {word(0), word(0)}, never_skips, [&] {
        return code.prepend_to(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn))));
    });
    for (gimple *way_out : ways_out(fn))
        mark.clear_before(way_out);
}

void list_locals()
{
    std::vector<std::vector<Local>> rooms; /* each with its largest variable first */
    for (Local local : frame.locals) {
        std::optional<int64_t> place =
            frame.mark && DECL_RTL_SET_P(frame.mark) ? place_of(local.variable) : std::nullopt;
        if (!place)
            continue;
        local.offset += *place;
        auto room = std::find_if(rooms.begin(), rooms.end(), [&](const auto &sharers) {
            return local.offset < sharers[0].offset + sharers[0].size &&
                   sharers[0].offset < local.offset + local.size;
        });
        if (room != rooms.end())
            room->push_back(local);
        else if (rooms.size() < most_locals)
            rooms.push_back({local});
    }
    for (size_t index = 0; index < rooms.size(); index++) {
        MemoryName name = name_of(rooms[index]);
        name.offset = static_cast<int32_t>(rooms[index][0].offset);
        name.size = static_cast<unsigned>(rooms[index][0].size);
        fill_receiver(frame.list, index, name);
    }
    frame = {};
}

void keep_locals()
{
    gt_ggc_mx(frame.mark);
    for (Local &local : frame.locals)
        gt_ggc_mx(local.variable);
}

} // namespace ear
