/* SPDX-License-Identifier: MIT */
/* OpenMP teams: their threads take the region that they were started in, and their starts,
   barriers and ends divide the run into epochs. Safe in hooks. */
#ifndef EAR_TEAMS_H
#define EAR_TEAMS_H

#include "runtime/regions.h"

#define EAR_MAX_TEAM_DEPTH 8

/* The teams that a thread leads, outermost first. Their other threads read these. */
struct ear_thread_teams {
    _Atomic uint32_t depth;
    struct {
        _Atomic uintptr_t data;
        const struct ear_region *_Atomic region;
    } led[EAR_MAX_TEAM_DEPTH];
    bool is_starting_team;
    uint64_t barriers; /* passed in its current team */
};

/* Returns a ticket for ear_join_team. `data` is what the team's body will be given. */
int64_t ear_fork_team(struct ear_thread *thread, const struct ear_region_site *site,
                      uintptr_t data);
void ear_join_team(struct ear_thread *thread, int64_t ticket);

/* The same for each team that one record's threads lead at one depth, and below 2^40. 0 if not
   known. */
uint64_t ear_team_of(uintptr_t data);

static inline bool ear_is_outermost_team(uint64_t team)
{
    return team % EAR_MAX_TEAM_DEPTH == 1;
}

/* A thread stays in the team's region after the body, since it may still run the team's tasks. */
void ear_enter_team_body(struct ear_thread *thread, uintptr_t data);

uint64_t ear_epoch(const struct ear_thread *thread);

/* Moves the thread to the epoch after this many barriers of its team. */
void ear_set_barriers(struct ear_thread *thread, uint64_t passed);

#endif
