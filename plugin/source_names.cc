/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/source_names.h"

#include "plugin/accesses.h"
#include "plugin/callees.h"
#include "plugin/fortran.h"
#include "plugin/frames.h"
#include "plugin/receivers.h"
#include "plugin/source_loops.h"

#include "gimple-walk.h"
#include "langhooks.h"

namespace ear
{

namespace
{

/* What a statement can have a name for. */
enum Role { load, store, result };

constexpr unsigned farthest_move = 40;

std::unordered_map<location_t, AccessName> access_names[2];
std::unordered_set<location_t> directives; /* of OpenMP */

bool makes_private_copy(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee &&
           (gimple_call_builtin_p(call, BUILT_IN_MALLOC) || DECL_CXX_CONSTRUCTOR_P(callee)) &&
           directives.count(get_pure_location(gimple_location(call)));
}

bool merges_reduction(gcall *call)
{
    std::vector<Access> accesses = builtin_accesses(call);
    return !directives.empty() && accesses.size() == 1 &&
           (accesses[0].site.flags & EAR_SITE_ATOMIC) &&
           !find_access_name(gimple_location(call), accesses[0].is_store());
}

class Reader
{
  public:
    explicit Reader(tree function) : function(function), receivers(function, expressions) {}

    void read(gimple *statement)
    {
        if (is_gimple_omp(statement)) {
            note_openmp_parent(function);
            directives.insert(get_pure_location(gimple_location(statement)));
        }
        if (!gimple_clobber_p(statement)) {
            note_accesses(statement);
            receivers.read(statement);
        }
        expressions.note_definition(statement);
    }

    /* Only for what OpenMP has added. */
    void read_lowered(gimple *statement)
    {
        gcall *call = dyn_cast<gcall *>(statement);
        bool is_added = call && makes_private_copy(call);
        if (is_added) {
            claimed[get_pure_location(gimple_location(call))] |= 1 << result;
            claim_location(call, 1 << result);
        }
        if (call && merges_reduction(call)) {
            gimple *address = expressions.definition(gimple_call_arg(call, 0));
            if (address && !gimple_has_location(call))
                gimple_set_location(call, gimple_location(address));
            note_accesses(call);
        }
        if (is_added || (!call && !gimple_clobber_p(statement)))
            receivers.read(statement);
        expressions.note_definition(statement);
    }

    void finish_lowered() { receivers.finish(); }

    void finish()
    {
        receivers.finish();
        note_source_loops(DECL_STRUCT_FUNCTION(function), expressions);
    }

  private:
    /* Variables name themselves later. */
    std::optional<AccessName> name_reference(tree reference) const
    {
        if (!reference || !REFERENCE_CLASS_P(reference))
            return std::nullopt;
        return expressions.name_access(reference);
    }

    std::optional<AccessName> name_pointee(tree pointer) const
    {
        pointer = expressions.origin(pointer);
        if (TREE_CODE(pointer) == ADDR_EXPR)
            return expressions.name_access(TREE_OPERAND(pointer, 0));
        if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
            return std::nullopt;
        int64_t size = int_size_in_bytes(strip_array_types(TREE_TYPE(TREE_TYPE(pointer))));
        return AccessName{expressions.pointee_text(pointer), "",
                          size > 0 ? static_cast<unsigned>(size) : 0};
    }

    void note_accesses(gimple *statement)
    {
        tree target = gimple_get_lhs(statement);
        std::optional<AccessName> names[2] = {std::nullopt, name_reference(target)};
        gcall *call = dyn_cast<gcall *>(statement);
        if (is_gimple_assign(statement))
            names[load] = name_reference(gimple_assign_rhs1(statement));
        for (unsigned index = 0; call && !names[load] && index < gimple_call_num_args(call);
             index++)
            names[load] = name_reference(gimple_call_arg(call, index));
        for (const Access &access : call ? builtin_accesses(call) : std::vector<Access>())
            names[access.is_store()] = name_pointee(access.pointer);

        if (gomp_atomic_load *atomic = dyn_cast<gomp_atomic_load *>(statement))
            names[load] = names[store] = name_pointee(gimple_omp_atomic_load_rhs(atomic));

        bool may_get_block =
            call &&
            ((target && POINTER_TYPE_P(TREE_TYPE(target))) ||
             (gimple_call_fntype(call) && TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE));
        location_t location =
            claim_location(statement, bool(names[load]) << load | bool(names[store]) << store |
                                          may_get_block << result);
        for (Role role : {load, store})
            if (names[role])
                access_names[role][location] = *names[role];
    }

    /* C++ and Fortran give several operands one location. All but the first move a few columns on.
     */
    location_t claim_location(gimple *statement, int roles)
    {
        location_t given = get_pure_location(gimple_location(statement));
        location_t location = free_column(given, roles);
        for (location_t start = given; (claimed[location] & roles) && may_overflow(start);) {
            auto [next, is_new] = overflows.emplace(start, UNKNOWN_LOCATION);
            if (expanded_location place = expand_location(given); is_new)
                next->second = new_location(place.file, static_cast<unsigned>(place.line),
                                            static_cast<unsigned>(place.column), farthest_move);
            location = free_column(start = next->second, roles);
        }
        claimed[location] |= roles;
        if (tree scope = gimple_block(statement); location != given)
            gimple_set_location(statement, scope ? set_block(location, scope) : location);
        return location;
    }

    location_t free_column(location_t start, int roles)
    {
        location_t location = start;
        for (unsigned move = 1; (claimed[location] & roles) && move <= farthest_move; move++)
            location = linemap_position_for_loc_and_offset(line_table, start, move);
        return location;
    }

    /* A Fortran statement's location is at its end, where its line may have no columns left. */
    static bool may_overflow(location_t location)
    {
        return lang_GNU_Fortran() && LOCATION_FILE(location) && location > BUILTINS_LOCATION &&
               line_table->highest_location < LINE_MAP_MAX_LOCATION_WITH_PACKED_RANGES;
    }

    tree function;
    Expressions expressions;
    ReceiverReader receivers;
    std::unordered_map<location_t, int> claimed; /* a bit for each role */
    std::unordered_map<location_t, location_t> overflows;
};

tree read_statement(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
{
    static_cast<Reader *>(walk->info)->read(gsi_stmt(*at));
    return NULL_TREE;
}

} // namespace

void note_source_names(function *fn)
{
    Reader reader(fn->decl);
    walk_stmt_info walk{};
    walk.info = &reader;
    walk_gimple_seq(fn->gimple_body, read_statement, nullptr, &walk);
    reader.finish();
}

void note_lowered_names(function *fn)
{
    std::vector<gcall *> calls = calls_in(fn);
    if (std::none_of(calls.begin(), calls.end(), [](gcall *call) {
            return makes_private_copy(call) || merges_reduction(call);
        }))
        return;
    Reader reader(fn->decl);
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            reader.read_lowered(gsi_stmt(at));
    reader.finish_lowered();
}

const AccessName *find_access_name(location_t location, bool is_store)
{
    location = get_pure_location(location);
    auto found = access_names[is_store].find(location);
    return location == UNKNOWN_LOCATION || found == access_names[is_store].end() ? nullptr
                                                                                 : &found->second;
}

} // namespace ear
