/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/receivers.h"

#include "plugin/fortran.h"

#include "langhooks.h"

namespace ear
{

static std::unordered_map<location_t, std::vector<Receiver>> receivers;

const std::vector<Receiver> *find_receivers(location_t call)
{
    call = get_pure_location(call);
    auto found = receivers.find(call);
    return call == UNKNOWN_LOCATION || found == receivers.end() ? nullptr : &found->second;
}

static std::unordered_map<location_t, std::vector<Owner>> owners_by_call;

const std::vector<Owner> *find_owners(location_t call)
{
    call = get_pure_location(call);
    auto found = owners_by_call.find(call);
    return call == UNKNOWN_LOCATION || found == owners_by_call.end() ? nullptr : &found->second;
}

/* Apart, since all that the compiler adds to a coroutine has one location. */
static std::unordered_map<location_t, std::string> coroutine_frames;

const std::string *find_coroutine_frame(location_t call)
{
    auto found = coroutine_frames.find(get_pure_location(call));
    return found == coroutine_frames.end() ? nullptr : &found->second;
}

const Receiver *find_receiver(location_t call, Channel channel)
{
    if (const std::vector<Receiver> *candidates = find_receivers(call))
        for (const Receiver &receiver : *candidates)
            if (receiver.channel == channel)
                return &receiver;
    return nullptr;
}

tree ReceiverReader::parameter_behind(tree pointer) const
{
    pointer = expressions.origin(pointer);
    return TREE_CODE(pointer) == PARM_DECL ? pointer : NULL_TREE;
}

static bool may_hold_block(tree type);

static bool is_storage(tree field)
{
    return TREE_CODE(field) == FIELD_DECL && !DECL_VIRTUAL_P(field) &&
           may_hold_block(TREE_TYPE(field));
}

static bool may_hold_block(tree type)
{
    type = strip_array_types(type);
    if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (is_storage(field))
                return true;
    return TREE_CODE(type) == POINTER_TYPE && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

static bool is_only_storage(tree member)
{
    for (tree field = TYPE_FIELDS(DECL_CONTEXT(member)); field; field = DECL_CHAIN(field))
        if (field != member && is_storage(field))
            return false;
    return true;
}

static bool is_class_data(tree place)
{
    return TREE_CODE(place) == COMPONENT_REF &&
           class_data(TREE_TYPE(TREE_OPERAND(place, 0))) == TREE_OPERAND(place, 1);
}

std::optional<Membership> ReceiverReader::membership_of(tree place) const
{
    if (TREE_CODE(place) == MEM_REF)
        return integer_zerop(TREE_OPERAND(place, 1)) ? membership_behind(TREE_OPERAND(place, 0))
                                                     : std::nullopt;
    std::optional<Membership> membership =
        TREE_CODE(place) == COMPONENT_REF ? membership_of(TREE_OPERAND(place, 0)) : std::nullopt;
    tree field = membership ? TREE_OPERAND(place, 1) : NULL_TREE;
    if (!field || !DECL_NAME(field) || is_descriptor(DECL_CONTEXT(field)))
        return membership;
    if (lang_GNU_Fortran() || !is_only_storage(field))
        membership->member += (lang_GNU_Fortran() ? "%" : ".") + source_name(field);
    return membership;
}

/* A struct behind a plain pointer keeps the name that it has here, as in `m->val`. */
std::optional<Membership> ReceiverReader::membership_behind(tree pointer) const
{
    pointer = expressions.origin(pointer);
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return membership_of(TREE_OPERAND(pointer, 0));
    if (is_class_data(pointer))
        return membership_of(TREE_OPERAND(pointer, 0));
    tree type = TREE_TYPE(pointer);
    if (TREE_CODE(pointer) != PARM_DECL || !POINTER_TYPE_P(type) ||
        (TREE_CODE(type) != REFERENCE_TYPE && source_name(pointer) != "this" &&
         !POINTER_TYPE_P(TREE_TYPE(type))))
        return std::nullopt;
    unsigned index = 0;
    for (tree other = DECL_ARGUMENTS(function); other; other = DECL_CHAIN(other), index++)
        if (other == pointer)
            return Membership{index, ""};
    return std::nullopt;
}

ReceiverReader::Flow ReceiverReader::flow_into(tree target) const
{
    Flow flow{target, is_temporary(target) ? "" : expressions.text(target)};
    if (TREE_CODE(target) == MEM_REF && integer_zerop(TREE_OPERAND(target, 1)))
        flow.through = parameter_behind(TREE_OPERAND(target, 0));
    flow.membership = membership_of(target);
    return flow;
}

void ReceiverReader::pass_through(tree parameter, Receiver &receiver) const
{
    Channel index = 0;
    for (tree other = DECL_ARGUMENTS(function); other; other = DECL_CHAIN(other), index++)
        if (other == parameter) {
            receiver.passed_on = index;
            receiver.parameter = source_name(parameter);
        }
}

void ReceiverReader::read_assignment(gassign *assignment)
{
    tree target = gimple_assign_lhs(assignment), value = gimple_assign_rhs1(assignment);
    tree_code code = gimple_assign_rhs_code(assignment);
    if (is_class_data(target) && is_temporary(TREE_OPERAND(target, 0)))
        wrapped[TREE_OPERAND(target, 0)] = value;
    else if (class_data(TREE_TYPE(target)) && is_temporary(target) && code == VIEW_CONVERT_EXPR)
        wrapped[target] = build_fold_addr_expr(TREE_OPERAND(value, 0));
    bool keeps_pointer = code == POINTER_PLUS_EXPR || code == PLUS_EXPR || code == BIT_AND_EXPR ||
                         CONVERT_EXPR_CODE_P(code) || code == TREE_CODE(value);
    if (keeps_pointer && SSA_VAR_P(value) &&
        (POINTER_TYPE_P(TREE_TYPE(value)) || carriers.count(value))) {
        carriers.insert(target);
        flows.emplace(value, flow_into(target));
    }
}

/* `object` is the object or a pointer to it. One that `new` made is called after its variable. */
void ReceiverReader::read_object(gcall *call, tree object, const Flow &flow)
{
    if (TREE_CODE(object) == ADDR_EXPR || TREE_CODE(object) == MEM_REF)
        object = expressions.origin(TREE_OPERAND(object, 0));
    Receiver receiver{object_channel, flow.name, std::nullopt, "", flow.membership};
    if (TREE_CODE(object) == RESULT_DECL)
        handovers.push_back(
            {gimple_location(call), {object_channel, "", object_channel, ""}, NULL_TREE});
    else if (receiver.name.find("operator new") != std::string::npos)
        handovers.push_back(
            {gimple_location(call), {object_channel, "", std::nullopt, ""}, object});
    else if (!is_temporary(object) || POINTER_TYPE_P(TREE_TYPE(object)))
        handovers.push_back({gimple_location(call), receiver, NULL_TREE});
}

/* A new block that is given to an object, such as a smart pointer, is called after that. */
void ReceiverReader::read_method_call(gcall *call)
{
    tree object = expressions.origin(gimple_call_arg(call, 0));
    if (!POINTER_TYPE_P(TREE_TYPE(object)))
        return;
    read_object(call, object,
                {object, expressions.pointee_text(object), NULL_TREE, membership_behind(object)});
    for (unsigned index = 1; index < gimple_call_num_args(call); index++)
        if (tree argument = gimple_call_arg(call, index);
            is_temporary(argument) && TREE_CODE(object) == ADDR_EXPR)
            flows.emplace(argument, flow_into(TREE_OPERAND(object, 0)));
}

void ReceiverReader::read_owner(gcall *call, unsigned index)
{
    constexpr int64_t largest_object = 8192;
    tree pointer = gimple_call_arg(call, index), formal = TYPE_ARG_TYPES(gimple_call_fntype(call));
    formal = chain_index(static_cast<int>(index), formal);
    tree type = formal ? TREE_VALUE(formal) : TREE_TYPE(pointer);
    if (!POINTER_TYPE_P(type) || !POINTER_TYPE_P(TREE_TYPE(pointer)))
        return;
    tree object = TREE_TYPE(type);
    if (tree data = class_data(object))
        object = TREE_TYPE(TREE_TYPE(data));
    bool is_this = index == 0 && TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE;
    int64_t size = COMPLETE_TYPE_P(object) ? int_size_in_bytes(object) : 0;
    if (!(is_this || TREE_CODE(type) == REFERENCE_TYPE || POINTER_TYPE_P(object) ||
          lang_GNU_Fortran()) ||
        TYPE_READONLY(object) || size <= 0 || size > largest_object || !may_hold_block(object))
        return;
    tree origin = expressions.origin(pointer);
    if (TREE_CODE(origin) == ADDR_EXPR && is_temporary(TREE_OPERAND(origin, 0))) {
        auto inside = wrapped.find(TREE_OPERAND(origin, 0));
        if (inside == wrapped.end())
            return;
        pointer = inside->second;
    }
    std::string name = expressions.pointee_text(pointer);
    if (name[0] == '*' && !POINTER_TYPE_P(object))
        name.erase(0, 1);
    if (name.find("operator new") != std::string::npos)
        owned_by_new.emplace_back(get_pure_location(gimple_location(call)), origin);
    owners[get_pure_location(gimple_location(call))].push_back({index, gimple_call_num_args(call),
                                                                name, static_cast<unsigned>(size),
                                                                membership_behind(pointer)});
}

void ReceiverReader::read_argument(gcall *call, unsigned index)
{
    tree pointer = expressions.origin(gimple_call_arg(call, index));
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
        return;
    Receiver receiver{static_cast<Channel>(index), expressions.pointee_text(pointer), std::nullopt,
                      "", membership_behind(pointer)};
    if (tree parameter = parameter_behind(pointer))
        pass_through(parameter, receiver);
    handovers.push_back({gimple_location(call), receiver,
                         TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE});
}

void ReceiverReader::read_result(gcall *call, tree target)
{
    Flow flow = flow_into(target);
    gimple *size =
        gimple_call_num_args(call) ? expressions.definition(gimple_call_arg(call, 0)) : nullptr;
    if (size && gimple_call_internal_p(size, IFN_CO_FRAME))
        coroutine_frames.emplace(get_pure_location(gimple_location(call)),
                                 source_name(function) + " (coroutine frame)");
    if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(target)))
        read_object(call, target, flow);
    if (!POINTER_TYPE_P(TREE_TYPE(target)))
        return;
    if (gimple_call_num_args(call) > 0 && (gimple_call_return_flags(call) == ERF_RETURNS_ARG ||
                                           gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED)))
        flows.emplace(gimple_call_arg(call, 0), flow);
    Receiver receiver{result_channel, flow.name, std::nullopt, "", flow.membership};
    if (flow.through)
        pass_through(flow.through, receiver);
    handovers.push_back({gimple_location(call), receiver, target});
}

void ReceiverReader::read(gimple *statement)
{
    if (gassign *assignment = dyn_cast<gassign *>(statement))
        read_assignment(assignment);
    if (greturn *exit = dyn_cast<greturn *>(statement))
        flows.emplace(gimple_return_retval(exit), Flow{NULL_TREE, ""});
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return;

    tree callee = gimple_call_fndecl(call);
    is_recursive |= callee == function;
    if (tree target = gimple_call_lhs(call))
        read_result(call, target);
    if (callee && TREE_CODE(TREE_TYPE(callee)) == METHOD_TYPE && gimple_call_num_args(call) > 0)
        read_method_call(call);
    for (unsigned index = 0; index < gimple_call_num_args(call); index++) {
        read_argument(call, index);
        if (callee != function && gimple_call_fntype(call))
            read_owner(call, index);
    }
}

/* Finds the first name that the pointer gets, and whether it leaves the function. */
void ReceiverReader::follow(tree variable, Receiver &receiver) const
{
    constexpr size_t max_variables = 32;
    std::vector<tree> reached{variable};
    for (size_t next = 0; next < reached.size() && next < max_variables; next++) {
        if (DECL_P(reached[next]) && is_global_var(reached[next]))
            continue;
        auto [first, last] = flows.equal_range(reached[next]);
        for (auto entry = first; entry != last; ++entry) {
            const Flow &flow = entry->second;
            if (receiver.name.empty())
                receiver.name = flow.name;
            if (!receiver.membership)
                receiver.membership = flow.membership;
            if (!flow.target)
                receiver.passed_on = result_channel;
            else if (flow.through)
                pass_through(flow.through, receiver);
            else if (std::find(reached.begin(), reached.end(), flow.target) == reached.end())
                reached.push_back(flow.target);
        }
    }
}

/* Each instance of a template replaces the notes of the one before. */
void ReceiverReader::finish()
{
    for (Handover &handover : handovers)
        receivers.erase(get_pure_location(handover.location));
    for (Handover &handover : handovers) {
        Receiver &receiver = handover.receiver;
        if (handover.variable)
            follow(handover.variable, receiver);
        /* The nodes that a recursive function builds are one object, not one for each link. */
        if ((is_recursive || receiver.channel == object_channel) && !receiver.name.empty())
            receiver.passed_on.reset();
        if (is_recursive)
            receiver.membership.reset();
        receivers[get_pure_location(handover.location)].push_back(receiver);
    }
    for (auto [location, block] : owned_by_new) {
        Receiver receiver{result_channel, "", std::nullopt, ""};
        follow(block, receiver);
        for (Owner &owner : owners[location])
            if (owner.name.find("operator new") != std::string::npos)
                std::tie(owner.name, owner.membership) =
                    std::tie(receiver.name, receiver.membership);
    }
    for (auto &[location, list] : owners)
        owners_by_call[location] = std::move(list);
}

} // namespace ear
