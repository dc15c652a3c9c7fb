/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/allocations.h"

#include "plugin/callees.h"
#include "plugin/code.h"
#include "plugin/frames.h"
#include "plugin/metadata.h"
#include "plugin/small_blocks.h"
#include "plugin/source_names.h"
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

struct Naming {
    std::optional<Place> place;
    const Receiver *leaving = nullptr; /* if the block leaves the function being compiled */
};

/* A library's wrappers are not followed: whatever the user called takes what they allocate. */
const Receiver *receiver_of_library_call(location_t call)
{
    const Receiver *object = find_receiver(call, object_channel);
    return object ? object : find_receiver(call, result_channel);
}

/* Follows the pointer outward through inlined wrappers. */
Naming follow_outward(gcall *call, const Receiver *receiver)
{
    Naming naming;
    std::vector<Frame> frames = inline_frames(gimple_location(call));
    size_t depth = user_frame(frames);
    if (depth > 0 && !frames[depth].is_library())
        receiver = receiver_of_library_call(frames[depth].location);
    else
        depth = 0;

    while (receiver) {
        if (!receiver->name.empty())
            naming.place = place_at(receiver->name, frames[depth].location);
        if (!receiver->passed_on)
            break;
        if (++depth == frames.size()) {
            naming.leaving = receiver;
            break;
        }
        receiver = find_receiver(frames[depth].location, *receiver->passed_on);
    }
    return naming;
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

void write_tag(Code &code, tree receiver)
{
    tree tag = pointee(code, uint32_type_node, load_state(code, fresh_tag));
    tree kept = code.compute(BIT_AND_EXPR, code.value_of(tag),
                             build_int_cst(uint32_type_node, EAR_TAG_RUNTIME_BITS));
    code.assign(unshare_expr(tag), code.compute(BIT_IOR_EXPR, kept, code.value_of(receiver)));
}

class Namer
{
  public:
    Namer(function *fn, bool may_allocate_again) : fn(fn), may_allocate_again(may_allocate_again) {}

    bool run()
    {
        std::vector<gcall *> calls = calls_in(fn);
        is_recursive = std::any_of(calls.begin(), calls.end(), calls_itself);
        for (gcall *call : calls) {
            const std::vector<Receiver> *receivers = find_receivers(gimple_location(call));
            if (receivers && may_hand_back_block(call) && !calls_itself(call))
                for (const Receiver &receiver : *receivers)
                    if (receiver.channel != object_channel)
                        name_after(call, receiver);
            untag_in_line(call);
        }
        if (kept_block)
            hand_back_kept_block();
        return hands_back_blocks;
    }

  private:
    void name_after(gcall *call, const Receiver &receiver)
    {
        Naming naming = follow_outward(call, &receiver);
        /* The nodes that a recursive function builds are one object, not one for each link. */
        if (is_recursive && naming.place)
            naming.leaving = nullptr;
        hands_back_blocks |= naming.leaving != nullptr;
        tree value = handover_value(call, receiver.channel);
        if (!value || gimple_call_tail_p(call) || (!naming.place && !naming.leaving) ||
            !POINTER_TYPE_P(TREE_TYPE(value)) ||
            (TREE_CODE(value) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value)))
            return;

        Code code(gimple_location(call));
        tree id = naming.place ? add_receiver(*naming.place) : NULL_TREE;
        gimple *offered = call;
        if (std::optional<SmallMalloc> small = tag_in_line(call, id)) {
            if (naming.leaving) {
                store_state(code, fresh_tag, small->tag);
                pass_on(code, naming.leaving, receiver.channel, code.convert(word_type(), value));
                code.append_to(small->tagged);
            }
            offered = small->untagged;
        }

        tree address = code.convert(word_type(), code.value_of(value));
        tree fresh = load_state(code, fresh_block);
        tree type = unsigned_type_for(word_type());
        tree distance =
            code.compute(MINUS_EXPR, code.convert(type, address), code.convert(type, fresh));
        code.branch_if(
            LT_EXPR, distance,
            build_int_cst(type, receiver.channel == result_channel ? EAR_FRESH_REACH : 1));
        gimple *branch = code.insert_after(offered);
        if (!branch)
            return;

        if (id)
            write_tag(code, id);
        pass_on(code, naming.leaving, receiver.channel, address);
        code.append_to(add_then_block(branch, profile_probability::likely()));
    }

    void pass_on(Code &code, const Receiver *leaving, Channel arrival, tree address)
    {
        tree fresh = word(static_cast<int64_t>(EAR_NO_FRESH_BLOCK));
        if (leaving) {
            tree parameter = parameter_value(fn, leaving->parameter);
            if (*leaving->passed_on == result_channel)
                fresh = arrival == result_channel
                            ? address
                            : code.value_of(pointee(code, word_type(), address));
            else if (parameter)
                fresh = code.convert(word_type(), parameter);
            if (may_allocate_again)
                keep(code, fresh);
        }
        store_state(code, fresh_block, fresh);
    }

    /* Other allocations may come between this one and the return. */
    void keep(Code &code, tree fresh)
    {
        if (!kept_block) {
            kept_block = create_tmp_reg(word_type());
            kept_tag = create_tmp_reg(word_type());
        }
        code.assign(kept_block, fresh);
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
    bool may_allocate_again, is_recursive = false, hands_back_blocks = false;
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
