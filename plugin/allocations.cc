/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/allocations.h"

#include "plugin/callees.h"
#include "plugin/code.h"
#include "plugin/frames.h"
#include "plugin/metadata.h"

#include "plugin/receivers.h"
#include "plugin/machine.h"

#include "calls.h"
#include "tree-dfa.h"

namespace ear
{

namespace
{

constexpr size_t fresh_block = offsetof(ear_state, fresh_block);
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
    const Receiver *leaving = nullptr; /* if the block leaves the function being compiled */
};

/* Follows a pointer outward through inlined wrappers, from the frame at `depth`. */
Destination follow_outward(const std::vector<Frame> &frames, size_t depth, const Receiver *receiver)
{
    Destination destination;
    while (receiver) {
        if (!receiver->name.empty())
            destination.place = place_at(receiver->name, frames[depth].location);
        if (!receiver->passed_on)
            break;
        if (++depth == frames.size()) {
            destination.leaving = receiver;
            break;
        }
        receiver = find_receiver(frames[depth].location, *receiver->passed_on);
    }
    return destination;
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
        bool is_library = depth > 0 || (callee && DECL_IN_SYSTEM_HEADER(callee));
        bool is_users_pointer = depth == 0 && result && POINTER_TYPE_P(TREE_TYPE(result));
        if (object && !is_users_pointer && (is_library || result))
            name_storage(call, follow_outward(frames, depth, object));
        else if (const std::vector<Receiver> *receivers = find_receivers(gimple_location(call)))
            for (const Receiver &receiver : *receivers)
                if (receiver.channel != object_channel)
                    name_after(call, receiver.channel,
                               follow_outward(
                                   frames, depth,
                                   depth > 0 ? find_receiver(frames[depth].location, result_channel)
                                             : &receiver));
    }

    /* What a library allocates for an object is called after the object. */
    void name_storage(gcall *call, const Destination &destination)
    {
        hands_back_blocks |= destination.leaving != nullptr;
        tree callee = gimple_call_fndecl(call);
        if (!destination.place || gimple_call_tail_p(call) ||
            (callee && DECL_IS_OPERATOR_DELETE_P(callee)))
            return;
        Code code(gimple_location(call));
        set_container(code, add_receiver(*destination.place, false));
        code.insert_before(call);
        set_container(code, std::nullopt);
        code.insert_after(call);
    }

    void name_after(gcall *call, Channel channel, const Destination &destination)
    {
        const auto &[place, leaving] = destination;
        hands_back_blocks |= leaving != nullptr;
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
            naming.receiver = add_receiver(*place, leaving);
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
        code.assign(kept_block, word(static_cast<int64_t>(EAR_NO_FRESH_BLOCK)));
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
