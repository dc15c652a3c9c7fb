/* SPDX-License-Identifier: MIT */
#include "runtime/teams.h"

#include "runtime/run.h"
#include "runtime/thread.h"

#define LOAD(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define STORE(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)

/* The OpenMP library orders a leader's stores before its team's loads. In most programs one thread
   leads every team, and then this line rarely changes, so joining a team costs no cache miss. */
static struct {
    _Alignas(64) struct ear_thread *_Atomic leader;
    const struct ear_region *_Atomic region;
    _Atomic bool has_company;
} usual;

static struct {
    _Alignas(64) _Atomic uint64_t value;
} team_epoch;

uint64_t ear_epoch(const struct ear_thread *thread)
{
    return LOAD(team_epoch.value) + thread->teams.barriers;
}

void ear_set_barriers(struct ear_thread *thread, uint64_t passed)
{
    thread->teams.barriers = passed;
    if (ear_run.engine->begin_epoch)
        ear_run.engine->begin_epoch(thread);
}

static void next_epoch(struct ear_thread *thread)
{
    STORE(team_epoch.value, ear_epoch(thread) + 1);
    ear_set_barriers(thread, 0);
}

static void publish(struct ear_thread *thread, uint32_t depth)
{
    struct ear_thread *leader = LOAD(usual.leader);
    if (!leader && atomic_compare_exchange_strong(&usual.leader, &leader, thread))
        leader = thread;
    if (leader != thread || depth > 0) {
        if (!LOAD(usual.has_company))
            STORE(usual.has_company, true);
    } else if (LOAD(usual.region) != thread->regions.current) {
        STORE(usual.region, thread->regions.current);
    }
}

int64_t ear_fork_team(struct ear_thread *thread, const struct ear_region_site *site, uintptr_t data)
{
    ear_catch_up(thread, EAR_BEFORE_EPOCH_END);
    struct ear_thread_teams *teams = &thread->teams;
    int64_t ticket = ear_begin_region(thread, site);
    uint32_t depth = LOAD(teams->depth);
    if (depth < EAR_MAX_TEAM_DEPTH) {
        STORE(teams->led[depth].data, data);
        STORE(teams->led[depth].region, thread->regions.current);
    }
    STORE(teams->depth, depth + 1);
    teams->is_starting_team = true;
    publish(thread, depth);
    next_epoch(thread);
    return ticket;
}

void ear_join_team(struct ear_thread *thread, int64_t ticket)
{
    ear_catch_up(thread, EAR_BEFORE_EPOCH_END);
    uint32_t depth = LOAD(thread->teams.depth);
    STORE(thread->teams.depth, depth - (depth > 0));
    thread->teams.is_starting_team = false;
    next_epoch(thread);
    ear_end_region(thread, ticket);
}

/* The data lies in the leader's frame, so no two teams share it. */
static struct ear_thread *find_leader(uintptr_t data, uint32_t *depth)
{
    for (struct ear_thread *leader = ear_first_thread(); leader; leader = leader->next) {
        *depth = LOAD(leader->teams.depth);
        for (*depth = *depth < EAR_MAX_TEAM_DEPTH ? *depth : EAR_MAX_TEAM_DEPTH; (*depth)-- > 0;)
            if (LOAD(leader->teams.led[*depth].data) == data)
                return leader;
    }
    return NULL;
}

static const struct ear_region *region_of_team(uintptr_t data)
{
    uint32_t depth;
    struct ear_thread *leader = find_leader(data, &depth);
    return leader ? LOAD(leader->teams.led[depth].region) : LOAD(usual.region);
}

uint64_t ear_team_of(uintptr_t data)
{
    uint32_t depth;
    const struct ear_thread *leader = find_leader(data, &depth);
    return leader ? (uint64_t)leader->number * EAR_MAX_TEAM_DEPTH + depth + 1 : 0;
}

void ear_enter_team_body(struct ear_thread *thread, uintptr_t data)
{
    if (thread->teams.is_starting_team) {
        thread->teams.is_starting_team = false;
        return;
    }
    ear_set_barriers(thread, 0);
    ear_inherit_region(thread, LOAD(usual.has_company) ? region_of_team(data) : LOAD(usual.region));
}
