/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/allocations.h"

#include "plugin/callees.h"
#include "plugin/code.h"
#include "plugin/fortran.h"
#include "plugin/frames.h"
#include "plugin/machine.h"
#include "plugin/receivers.h"

#include "calls.h"
#include "langhooks.h"
#include "tree-dfa.h"

namespace ear
{

namespace
{

constexpr size_t fresh_block = offsetof(ear_state, fresh_block);
constexpr size_t large_blocks = offsetof(ear_state, large_blocks);
constexpr size_t fresh_tag = offsetof(ear_state, fresh_tag);

bool may_hand_back_block(gcall *call)
{
    if (gimple_call_internal_p(call) || gimple_alloca_call_p(call) ||
        (gimple_call_flags(call) & (ECF_CONST | ECF_PURE | ECF_NORETURN | ECF_RETURNS_TWICE)))
        return false;
    if (const Summary *summary = callee_summary(call))
        return summary->hands_back_blocks;
    tree callee = gimple_call_fndecl(call);
    return !callee || !fndecl_built_in_p(callee) || DECL_IS_MALLOC(callee) ||
           gimple_call_builtin_p(call, BUILT_IN_REALLOC) ||
           gimple_call_builtin_p(call, BUILT_IN_POSIX_MEMALIGN);
}

struct Destination {
    std::optional<Place> place;
    const Receiver *leaving = nullptr;   /* if the block leaves the function being compiled */
    std::optional<std::string> member{}; /* if it lies in an object of that function's caller */

    bool reaches_caller() const { return leaving || member; }
};

const Owner *find_owner(location_t call, unsigned argument)
{
    if (const std::vector<Owner> *owners = find_owners(call))
        for (const Owner &owner : *owners)
            if (owner.argument == argument && !owner.name.empty())
                return &owner;
    return nullptr;
}

/* Follows an object outward through inlined functions, from the frame at `depth`. */
void follow_owners(const std::vector<Frame> &frames, size_t depth,
                   std::optional<Membership> membership, Destination &destination)
{
    for (std::string member; membership && destination.place;) {
        member.insert(0, membership->member);
        if (++depth == frames.size()) {
            destination.member = member;
            return;
        }
        const Owner *owner = find_owner(frames[depth].location, membership->parameter);
        if (!owner)
            return;
        if (!frames[depth].is_library() && (owner->name != "this" || !member.empty()))
            destination.place =
                place_at(owner->name == "this" ? "this->" + member.substr(1) : owner->name + member,
                         frames[depth].location);
        membership = owner->membership;
    }
}

/* The same for a pointer. */
Destination follow_outward(const std::vector<Frame> &frames, size_t depth, const Receiver *receiver)
{
    Destination destination;
    while (receiver) {
        if (!receiver->name.empty())
            destination.place = place_at(receiver->name, frames[depth].location);
        const Receiver *outer =
            receiver->passed_on && depth + 1 < frames.size()
                ? find_receiver(frames[depth + 1].location, *receiver->passed_on)
                : nullptr;
        if (!outer) {
            destination.leaving =
                receiver->passed_on && depth + 1 == frames.size() ? receiver : nullptr;
            follow_owners(frames, depth, receiver->membership, destination);
        }
        receiver = outer;
        depth++;
    }
    return destination;
}

/* A clone may have lost some of its arguments. */
tree owner_value(gcall *call, const Owner &owner)
{
    unsigned count = gimple_call_num_args(call);
    tree found = NULL_TREE;
    for (unsigned index = 0; index < count && index <= owner.argument; index++) {
        tree argument = gimple_call_arg(call, index), type = TREE_TYPE(argument);
        if (POINTER_TYPE_P(type) &&
            (count == owner.argument_count ? index == owner.argument
                                           : int_size_in_bytes(TREE_TYPE(type)) == owner.size))
            found = argument;
    }
    return found && TREE_CODE(found) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(found)
               ? NULL_TREE
               : found;
}

/* The object itself, for one that Fortran passes as a class. An optional one may be absent. */
tree unwrapped(Code &code, tree pointer)
{
    bool is_there =
        TREE_CODE(pointer) == ADDR_EXPR || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE;
    tree data = is_there ? class_data(TREE_TYPE(TREE_TYPE(pointer))) : NULL_TREE;
    if (!data)
        return pointer;
    tree object = make_ssa_name(TREE_TYPE(data));
    code.assign(object, fold_build2(MEM_REF, TREE_TYPE(data), unshare_expr(pointer),
                                    build_zero_cst(build_pointer_type(char_type_node))));
    return object;
}

/* The block's address, or that of the pointer that the callee stores it in. */
tree handover_value(gcall *call, Channel channel)
{
    if (channel == result_channel)
        return gimple_call_lhs(call);
    /* A clone may have lost some of its arguments. */
    unsigned count = gimple_call_num_args(call);
    for (unsigned index = std::min(static_cast<unsigned>(channel) + 1, count); index-- > 0;)
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, index))))
            return gimple_call_arg(call, index);
    return NULL_TREE;
}

tree parameter_value(function *fn, const std::string &name)
{
    for (tree parameter = DECL_ARGUMENTS(fn->decl); parameter; parameter = DECL_CHAIN(parameter))
        if (source_name(parameter) == name && POINTER_TYPE_P(TREE_TYPE(parameter)) &&
            is_gimple_reg(parameter))
            return get_or_create_ssa_default_def(fn, parameter);
    return NULL_TREE;
}

bool is_hot_call_to(gcall *call, built_in_function function)
{
    return gimple_call_builtin_p(call, function) && !stmt_ends_bb_p(call) && optimize > 0 &&
           optimize_bb_for_speed_p(gimple_bb(call));
}

void call_instead(gcall *call, Code &code, tree function)
{
    gimple_call_set_fn(call, code.convert(build_pointer_type(gimple_call_fntype(call)), function));
    gimple_call_set_nothrow(call, true);
    code.insert_before(call);
    update_stmt(call);
}

/* Whether it may be a small block that malloc is asked for, and often. */
bool may_churn(gcall *call)
{
    return is_hot_call_to(call, BUILT_IN_MALLOC) &&
           (TREE_CODE(gimple_call_arg(call, 0)) != INTEGER_CST ||
            compare_tree_int(gimple_call_arg(call, 0), EAR_SMALL_LIMIT) < 0);
}

/* Of a library function that has no other way to hand a block back. */
const Owner *only_owner(location_t call)
{
    const std::vector<Owner> *owners = find_owners(call);
    return owners && owners->size() == 1 && !find_receivers(call) ? &owners->front() : nullptr;
}

Destination destination_of(const Owner &owner, const std::vector<Frame> &frames, size_t depth)
{
    Destination destination{place_at(owner.name, frames[depth].location)};
    follow_owners(frames, depth, owner.membership, destination);
    return destination;
}

class Namer
{
  public:
    Namer(function *fn, bool may_allocate_again) : fn(fn), may_allocate_again(may_allocate_again) {}

    bool run()
    {
        for (gcall *call : calls_in(fn)) {
            if (may_hand_back_block(call))
                name_blocks_of(call);
            if (is_hot_call_to(call, BUILT_IN_FREE)) {
                Code code(gimple_location(call));
                call_instead(call, code, untag_for_free(code, gimple_call_arg(call, 0)));
            }
        }
        if (kept_block)
            hand_back_kept_block();
        return hands_back_blocks;
    }

  private:
    void name_blocks_of(gcall *call)
    {
        std::vector<Frame> frames = inline_frames(gimple_location(call));
        size_t depth = user_frame(frames);
        if (frames[depth].is_library()) {
            hands_back_blocks = true;
            return;
        }
        const Receiver *object = find_receiver(frames[depth].location, object_channel);
        tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
        if (const std::string *name = find_coroutine_frame(gimple_location(call));
            name && callee && DECL_IS_OPERATOR_NEW_P(callee))
            return name_after(call, result_channel,
                              {place_at(*name, DECL_SOURCE_LOCATION(frames[0].function))});
        bool is_library =
            depth > 0 || (callee && Frame{callee, DECL_SOURCE_LOCATION(callee)}.is_library());
        bool is_users_pointer = depth == 0 && result && POINTER_TYPE_P(TREE_TYPE(result));
        bool is_storage = object && !is_users_pointer && (is_library || result);
        if (depth == 0 && !is_storage && (!callee || !DECL_IS_MALLOC(callee)))
            name_after_owners(call, frames);
        if (is_storage)
            name_storage(call, follow_outward(frames, depth, object));
        else if (const Owner *owner = depth > 0 ? only_owner(frames[depth].location) : nullptr)
            name_storage(call, destination_of(*owner, frames, depth));
        else if (const std::vector<Receiver> *receivers = find_receivers(gimple_location(call)))
            for (const Receiver &receiver : *receivers)
                if (receiver.channel != object_channel)
                    name_after(call, receiver.channel,
                               follow_outward(
                                   frames, depth,
                                   depth > 0 ? find_receiver(frames[depth].location, result_channel)
                                             : &receiver));
    }

    /* Only the runtime can tell which blocks, if any, a call has left in which object. */
    void name_after_owners(gcall *call, const std::vector<Frame> &frames)
    {
        const std::vector<Owner> *owners = find_owners(gimple_location(call));
        if (!owners || (stmt_ends_bb_p(call) && !find_fallthru_edge(gimple_bb(call)->succs)))
            return;
        std::vector<std::pair<tree, Operand>> objects;
        for (const Owner &owner : *owners) {
            Destination destination = destination_of(owner, frames, 0);
            hands_back_blocks |= destination.reaches_caller();
            tree object = owner_value(call, owner);
            bool says_more = destination.place->name != "this" && !owner.name.empty();
            if (object && says_more && (!gimple_call_tail_p(call) || callee_summary(call)))
                objects.emplace_back(object, add_receiver({*destination.place, false,
                                                           destination.member, owner.size}));
        }
        if (objects.empty())
            return;
        gimple_call_set_tail(call, false);
        Code code(gimple_location(call));
        tree before = load_state(code, large_blocks);
        for (auto &[object, receiver] : objects)
            object = unwrapped(code, object);
        code.insert_before(call);
        code.branch_if(NE_EXPR, load_state(code, large_blocks), before);
        basic_block claiming =
            add_then_block(code.insert_after(call), profile_probability::very_unlikely());
        for (auto [object, receiver] : objects)
            add_hook(code, EAR_HOOK_OWNER, receiver, {object, before});
        code.append_to(claiming);
    }

    /* What a library allocates for an object is called after the object. */
    void name_storage(gcall *call, const Destination &destination)
    {
        hands_back_blocks |= destination.reaches_caller();
        tree callee = gimple_call_fndecl(call);
        if (!destination.place || gimple_call_tail_p(call) ||
            (callee && DECL_IS_OPERATOR_DELETE_P(callee)))
            return;
        Code code(gimple_location(call));
        set_container(code, add_receiver({*destination.place, false, destination.member}));
        code.insert_before(call);
        set_container(code, std::nullopt);
        code.insert_after(call);
    }

    void name_after(gcall *call, Channel channel, const Destination &destination)
    {
        auto [place, leaving, member] = destination;
        hands_back_blocks |= destination.reaches_caller();
        if (!place && !leaving && lang_GNU_Fortran() &&
            gimple_call_builtin_p(call, BUILT_IN_MALLOC))
            place = place_at("temporary array", gimple_location(call));
        tree pointer = handover_value(call, channel);
        if (!pointer || gimple_call_tail_p(call) || (!place && !leaving) ||
            !POINTER_TYPE_P(TREE_TYPE(pointer)) ||
            (TREE_CODE(pointer) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer)))
            return;

        Code code(gimple_location(call));
        bool is_bare = may_churn(call);
        if (is_bare)
            call_instead(call, code, load_bare_malloc(code));
        Naming naming{code.value_of(pointer), channel != result_channel, std::nullopt};
        if (place)
            naming.receiver = add_receiver({*place, leaving != nullptr, member});
        naming.is_returned = leaving && *leaving->passed_on == result_channel;
        if (leaving && !naming.is_returned)
            naming.parameter = parameter_value(fn, leaving->parameter);

        if (is_bare)
            tag_after_bare_malloc(code, naming, gimple_call_arg(call, 0));
        else
            name_if_fresh(code, naming);
        if (leaving && may_allocate_again)
            keep(code);
        code.insert_after(call);
    }

    /* Other allocations may come between this one and the return. */
    void keep(Code &code)
    {
        if (!kept_block) {
            kept_block = create_tmp_reg(word_type());
            kept_tag = create_tmp_reg(word_type());
        }
        code.assign(kept_block, load_state(code, fresh_block));
        code.assign(kept_tag, load_state(code, fresh_tag));
    }

    void hand_back_kept_block()
    {
        Code code;
        code.assign(kept_block, word(0));
        code.assign(kept_tag, word(0));
        code.append_to(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn))));

        edge exit;
        edge_iterator exits;
        FOR_EACH_EDGE (exit, exits, EXIT_BLOCK_PTR_FOR_FN(fn)->preds) {
            store_state(code, fresh_block, kept_block);
            store_state(code, fresh_tag, kept_tag);
            code.insert_before(gsi_stmt(gsi_last_bb(exit->src)));
        }
    }

    function *fn;
    bool may_allocate_again, hands_back_blocks = false;
    tree kept_block = NULL_TREE, kept_tag = NULL_TREE;
};

} // namespace

bool may_allocate_twice(function *fn)
{
    std::vector<gcall *> calls = calls_in(fn);
    return std::count_if(calls.begin(), calls.end(), [](gcall *call) {
               return may_hand_back_block(call) ||
                      (may_run_user_code(call) && !gimple_call_noreturn_p(call));
           }) > 1;
}

bool name_allocations(function *fn, bool may_allocate_again)
{
    return Namer(fn, may_allocate_again).run();
}

} // namespace ear
