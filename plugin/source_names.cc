/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/source_names.h"

#include "plugin/accesses.h"
#include "plugin/frames.h"

#include "gimple-walk.h"

namespace ear
{

namespace
{

std::unordered_map<location_t, AccessName> access_names[2]; /* loads, stores */
std::unordered_map<location_t, std::vector<Receiver>> receivers;

location_t key(location_t location)
{
    return get_pure_location(location);
}

/* Where a value goes next: to `target`, or without one out of the function as its result. */
struct Flow {
    tree target;
    std::string name;         /* of a target that the user wrote */
    tree through = NULL_TREE; /* the parameter, if the target is `*parameter` */
};

/* A call that may hand back a pointer, into `variable` if that is not null. */
struct Handover {
    location_t location;
    Receiver receiver;
    tree variable;
};

class Reader
{
  public:
    explicit Reader(tree function) : function(function) {}

    void read(gimple *statement)
    {
        if (gassign *assignment = dyn_cast<gassign *>(statement))
            read_assignment(assignment);
        else if (gcall *call = dyn_cast<gcall *>(statement))
            read_call(call);
        else if (greturn *exit = dyn_cast<greturn *>(statement))
            flows.emplace(gimple_return_retval(exit), Flow{NULL_TREE, ""});
        else if (is_gimple_omp(statement))
            note_openmp_parent(function);
        expressions.note_definition(statement);
    }

    void finish()
    {
        for (Handover &handover : handovers)
            receivers.erase(key(handover.location));
        for (Handover &handover : handovers) {
            if (handover.variable)
                follow(handover.variable, handover.receiver);
            /* The nodes that a recursive function builds are one object, not one for each link. */
            if (is_recursive && !handover.receiver.name.empty())
                handover.receiver.passed_on.reset();
            receivers[key(handover.location)].push_back(handover.receiver);
        }
    }

  private:
    /* Variables name themselves later. The last reference at a location is the outermost. */
    void note_access(gimple *statement, tree reference, bool is_store)
    {
        if (reference && REFERENCE_CLASS_P(reference))
            access_names[is_store][key(gimple_location(statement))] =
                expressions.name_access(reference);
    }

    void note_pointee(gcall *call, const Access &access)
    {
        tree pointer = expressions.origin(access.pointer);
        if (TREE_CODE(pointer) == ADDR_EXPR) {
            access_names[access.is_store()][key(gimple_location(call))] =
                expressions.name_access(TREE_OPERAND(pointer, 0));
        } else if (POINTER_TYPE_P(TREE_TYPE(pointer))) {
            int64_t size = int_size_in_bytes(strip_array_types(TREE_TYPE(TREE_TYPE(pointer))));
            access_names[access.is_store()][key(gimple_location(call))] = {
                expressions.pointee_text(pointer), "", size > 0 ? static_cast<unsigned>(size) : 0};
        }
    }

    tree parameter_behind(tree pointer) const
    {
        pointer = expressions.origin(pointer);
        return TREE_CODE(pointer) == PARM_DECL ? pointer : NULL_TREE;
    }

    Flow flow_into(tree target) const
    {
        Flow flow{target, is_temporary(target) ? "" : expressions.text(target)};
        if (TREE_CODE(target) == MEM_REF && integer_zerop(TREE_OPERAND(target, 1)))
            flow.through = parameter_behind(TREE_OPERAND(target, 0));
        return flow;
    }

    void read_assignment(gassign *assignment)
    {
        if (gimple_clobber_p(assignment))
            return;
        tree target = gimple_assign_lhs(assignment), value = gimple_assign_rhs1(assignment);
        note_access(assignment, value, false);
        note_access(assignment, target, true);

        tree_code code = gimple_assign_rhs_code(assignment);
        bool keeps_pointer = code == POINTER_PLUS_EXPR || code == PLUS_EXPR ||
                             code == BIT_AND_EXPR || CONVERT_EXPR_CODE_P(code) ||
                             code == TREE_CODE(value);
        if (keeps_pointer && SSA_VAR_P(value) && carries_pointer(value)) {
            carriers.insert(target);
            flows.emplace(value, flow_into(target));
        }
    }

    bool carries_pointer(tree value) const
    {
        return POINTER_TYPE_P(TREE_TYPE(value)) || carriers.count(value);
    }

    void pass_through(tree parameter, Receiver &receiver) const
    {
        Channel index = 0;
        for (tree other = DECL_ARGUMENTS(function); other; other = DECL_CHAIN(other), index++)
            if (other == parameter) {
                receiver.passed_on = index;
                receiver.parameter = source_name(parameter);
            }
    }

    void read_argument(gcall *call, unsigned index)
    {
        tree pointer = expressions.origin(gimple_call_arg(call, index));
        if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
            return;
        tree callee = gimple_call_fndecl(call);
        bool is_object = index == 0 && callee && TREE_CODE(TREE_TYPE(callee)) == METHOD_TYPE;
        bool is_unnamed = TREE_CODE(pointer) == ADDR_EXPR && is_temporary(TREE_OPERAND(pointer, 0));
        if (is_object ? is_unnamed : !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))))
            return;

        Receiver receiver{is_object ? object_channel : static_cast<Channel>(index),
                          expressions.pointee_text(pointer), std::nullopt, ""};
        tree variable = NULL_TREE;
        if (!is_object && TREE_CODE(pointer) == ADDR_EXPR)
            variable = TREE_OPERAND(pointer, 0);
        else if (!is_object && parameter_behind(pointer))
            pass_through(parameter_behind(pointer), receiver);
        handovers.push_back({gimple_location(call), receiver, variable});
    }

    void read_call(gcall *call)
    {
        is_recursive |= gimple_call_fndecl(call) == function;
        for (const Access &access : builtin_accesses(call))
            note_pointee(call, access);
        for (unsigned index = 0; index < gimple_call_num_args(call); index++) {
            note_access(call, gimple_call_arg(call, index), false);
            read_argument(call, index);
        }

        tree target = gimple_call_lhs(call);
        note_access(call, target, true);
        if (!target || !POINTER_TYPE_P(TREE_TYPE(target)))
            return;
        if (returns_first_argument(call))
            flows.emplace(gimple_call_arg(call, 0), flow_into(target));
        Flow flow = flow_into(target);
        Receiver receiver{result_channel, flow.name, std::nullopt, ""};
        if (flow.through)
            pass_through(flow.through, receiver);
        handovers.push_back({gimple_location(call), receiver, target});
    }

    static bool returns_first_argument(gcall *call)
    {
        return gimple_call_num_args(call) > 0 &&
               (gimple_call_return_flags(call) == ERF_RETURNS_ARG ||
                gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED));
    }

    /* Finds the first name that the pointer gets, and whether it leaves the function. */
    void follow(tree variable, Receiver &receiver) const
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

    tree function;
    bool is_recursive = false;
    Expressions expressions;
    std::multimap<tree, Flow> flows;
    std::unordered_set<tree> carriers; /* integers that hold a pointer */
    std::vector<Handover> handovers;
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

const AccessName *find_access_name(location_t location, bool is_store)
{
    auto found = access_names[is_store].find(key(location));
    return key(location) == UNKNOWN_LOCATION || found == access_names[is_store].end()
               ? nullptr
               : &found->second;
}

const std::vector<Receiver> *find_receivers(location_t call)
{
    auto found = receivers.find(key(call));
    return key(call) == UNKNOWN_LOCATION || found == receivers.end() ? nullptr : &found->second;
}

const Receiver *find_receiver(location_t call, Channel channel)
{
    if (const std::vector<Receiver> *candidates = find_receivers(call))
        for (const Receiver &receiver : *candidates)
            if (receiver.channel == channel)
                return &receiver;
    return nullptr;
}

} // namespace ear
