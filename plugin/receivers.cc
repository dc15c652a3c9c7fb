/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/receivers.h"

namespace ear
{

static std::unordered_map<location_t, std::vector<Receiver>> receivers;

const std::vector<Receiver> *find_receivers(location_t call)
{
    call = get_pure_location(call);
    auto found = receivers.find(call);
    return call == UNKNOWN_LOCATION || found == receivers.end() ? nullptr : &found->second;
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

ReceiverReader::Flow ReceiverReader::flow_into(tree target) const
{
    Flow flow{target, is_temporary(target) ? "" : expressions.text(target)};
    if (TREE_CODE(target) == MEM_REF && integer_zerop(TREE_OPERAND(target, 1)))
        flow.through = parameter_behind(TREE_OPERAND(target, 0));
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
    bool keeps_pointer = code == POINTER_PLUS_EXPR || code == PLUS_EXPR || code == BIT_AND_EXPR ||
                         CONVERT_EXPR_CODE_P(code) || code == TREE_CODE(value);
    if (keeps_pointer && SSA_VAR_P(value) &&
        (POINTER_TYPE_P(TREE_TYPE(value)) || carriers.count(value))) {
        carriers.insert(target);
        flows.emplace(value, flow_into(target));
    }
}

/* `object` is the object or a pointer to it. One that `new` made is called after its variable. */
void ReceiverReader::read_object(gcall *call, tree object, std::string name)
{
    if (TREE_CODE(object) == ADDR_EXPR || TREE_CODE(object) == MEM_REF)
        object = expressions.origin(TREE_OPERAND(object, 0));
    Receiver receiver{object_channel, std::move(name), std::nullopt, ""};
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
    std::string name = expressions.pointee_text(object);
    read_object(call, object, name);
    for (unsigned index = 1; index < gimple_call_num_args(call); index++)
        if (tree argument = gimple_call_arg(call, index);
            is_temporary(argument) && TREE_CODE(object) == ADDR_EXPR)
            flows.emplace(argument, flow_into(TREE_OPERAND(object, 0)));
}

void ReceiverReader::read_argument(gcall *call, unsigned index)
{
    tree pointer = expressions.origin(gimple_call_arg(call, index));
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
        return;
    Receiver receiver{static_cast<Channel>(index), expressions.pointee_text(pointer), std::nullopt,
                      ""};
    if (tree parameter = parameter_behind(pointer))
        pass_through(parameter, receiver);
    handovers.push_back({gimple_location(call), receiver,
                         TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE});
}

void ReceiverReader::read_result(gcall *call, tree target)
{
    Flow flow = flow_into(target);
    if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(target)))
        read_object(call, target, flow.name);
    if (!POINTER_TYPE_P(TREE_TYPE(target)))
        return;
    if (gimple_call_num_args(call) > 0 && (gimple_call_return_flags(call) == ERF_RETURNS_ARG ||
                                           gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED)))
        flows.emplace(gimple_call_arg(call, 0), flow);
    Receiver receiver{result_channel, flow.name, std::nullopt, ""};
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
    for (unsigned index = 0; index < gimple_call_num_args(call); index++)
        read_argument(call, index);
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
        receivers[get_pure_location(handover.location)].push_back(receiver);
    }
}

} // namespace ear
