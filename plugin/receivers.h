/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the source puts what its calls hand back, noted by the location of the call. */
#ifndef EAR_PLUGIN_RECEIVERS_H
#define EAR_PLUGIN_RECEIVERS_H

#include "plugin/expression.h"

namespace ear
{

/* How a pointer leaves a function: as its result, or through the argument with this index. */
using Channel = int;
constexpr Channel result_channel = -1;
/* Inside the object that a method is called on, or that a function returns. */
constexpr Channel object_channel = -2;

/* A place inside the object behind `this` or a reference, which a caller knows by a better name. */
struct Membership {
    unsigned parameter;
    std::string member; /* what follows the object's name; empty for its only pointer */
};

/* An object that a call is given, and may leave blocks in. */
struct Owner {
    unsigned argument, argument_count;
    std::string name;
    unsigned size;
    std::optional<Membership> membership;
};

const std::vector<Owner> *find_owners(location_t call);

struct Receiver {
    Channel channel;
    std::string name; /* empty if the pointer is only passed on */
    std::optional<Channel> passed_on;
    std::string parameter; /* the name of the one that it is passed on through */
    std::optional<Membership> membership{};
};

const Receiver *find_receiver(location_t call, Channel channel);
const std::vector<Receiver> *find_receivers(location_t call);
const std::string *find_coroutine_frame(location_t call);

/* Show it each statement of a function, in order, and then finish. */
class ReceiverReader
{
  public:
    ReceiverReader(tree function, const Expressions &expressions)
        : function(function), expressions(expressions)
    {
    }

    void read(gimple *statement);
    void finish();

  private:
    /* Where a value goes next: to `target`, or without one out of the function as its result. */
    struct Flow {
        tree target;
        std::string name;         /* of a target that the user wrote */
        tree through = NULL_TREE; /* the parameter, if the target is `*parameter` */
        std::optional<Membership> membership{};
    };

    /* A call that may hand back a pointer, into `variable` if that is not null. */
    struct Handover {
        location_t location;
        Receiver receiver;
        tree variable;
    };

    tree parameter_behind(tree pointer) const;
    std::optional<Membership> membership_of(tree place) const;
    std::optional<Membership> membership_behind(tree pointer) const;
    void read_owner(gcall *call, unsigned index);
    Flow flow_into(tree target) const;
    void pass_through(tree parameter, Receiver &receiver) const;
    void read_assignment(gassign *assignment);
    void read_object(gcall *call, tree object, const Flow &flow);
    void read_method_call(gcall *call);
    void read_argument(gcall *call, unsigned index);
    void read_result(gcall *call, tree target);
    void follow(tree variable, Receiver &receiver) const;

    tree function;
    const Expressions &expressions;
    bool is_recursive = false;
    std::multimap<tree, Flow> flows;
    std::unordered_set<tree> carriers;      /* integers that hold a pointer */
    std::unordered_map<tree, tree> wrapped; /* what Fortran passes in a temporary, as a class */
    std::vector<Handover> handovers;
    std::vector<std::pair<location_t, tree>> owned_by_new; /* constructor calls, with the block */
    std::unordered_map<location_t, std::vector<Owner>> owners;
};

} // namespace ear

#endif
