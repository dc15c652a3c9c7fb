/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each thread did in each region: the latest COUNTS of every process. */
#ifndef EARVIEW_PROFILE_ACCOUNTS_H
#define EARVIEW_PROFILE_ACCOUNTS_H

#include "viewer/profile/profile.h"

struct account {
    const struct region *region;
    uint64_t process, thread;
    bool is_selected, is_timed;
    uint64_t estimated; /* a bit for each figure */
    double teams_joined;
    double figures[MOST_FIGURES]; /* the calls, time, self time and counters */
};
typedef LIST(struct account) account_list;

/* Adds the names of the counters to the profile. */
account_list accounts_read(struct profile *profile, struct trace *trace,
                           const struct selection *selection);

#endif
