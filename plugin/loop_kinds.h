/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts a function's loops by how their iterations are counted. */
#ifndef EAR_PLUGIN_LOOP_KINDS_H
#define EAR_PLUGIN_LOOP_KINDS_H

#include "plugin/counted_loop.h"
#include "plugin/counter.h"

namespace ear
{

/* Whether the block touches memory, or calls something that may. */
bool has_work(basic_block block);

enum class LoopKind {
    small,   /* a few iterations and accesses: part of the unit around it */
    idle,    /* no work: never copied */
    counted, /* counted off on entry */
    gated    /* counted off an iteration at a time */
};

struct LoopFacts {
    LoopKind kind = LoopKind::gated;
    std::optional<CountedLoop> counted;
    unsigned sweep_sites = 0;
    std::optional<Counter> counter;
    std::vector<Counter> held; /* the counters that stay in variables throughout it */

    int64_t accesses = 0; /* of one iteration, with its small loops; a guess where it calls */

    /* These include its inner loops. */
    unsigned size = 0;   /* statements */
    unsigned height = 0; /* levels of inner loops that are not small */
    bool has_work = false, has_user_calls = false, counts_in_calls = false, recurses = false;
    bool is_vectorized = false, has_bulk = false, has_region = false;
    bool has_irreducible_cycle = false; /* which takes a gate of its own */
};

class LoopKinds
{
  public:
    explicit LoopKinds(function *fn);

    const LoopFacts &of(const class loop *loop) const { return facts[size_t(loop->num)]; }
    const LoopFacts &root() const { return facts[0]; }

    /* Those that are not small, inner ones first. */
    std::vector<class loop *> bounding_loops() const;

    /* For the gates whose innermost loop is this one. */
    Counter counter(const class loop *loop);

    /* Region starts, and the bulk accesses that are not the body of an innermost loop. */
    std::vector<gimple *> gated_statements() const;

  private:
    LoopFacts &edit(const class loop *loop) { return facts[size_t(loop->num)]; }
    void survey(basic_block block);
    void classify(class loop *loop);
    void choose_held_counters(class loop *loop);

    function *fn;
    std::vector<LoopFacts> facts;
    std::vector<gimple *> bulk_and_region_statements;
};

} // namespace ear

#endif
