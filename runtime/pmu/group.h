/* SPDX-License-Identifier: MIT */
/* The kernel's events for one source, on the thread that opens them. Other threads may use them. */
#ifndef EAR_PMU_GROUP_H
#define EAR_PMU_GROUP_H

#include "runtime/pmu/plan.h"

enum pmu_member { PMU_LEADER, PMU_SAMPLED, PMU_COUNTER, PMU_MEMBERS };

struct pmu_group {
    struct perf_event_attr attr; /* of the sampled event, as the kernel took it */
    int files[PMU_MEMBERS];
    uint64_t ids[PMU_MEMBERS]; /* 0: there is no such member */
};

/* Opens it switched off, asking for less where the kernel is old. */
bool pmu_group_open(struct pmu_group *group, const struct pmu_source *source, uint64_t period,
                    uint32_t min_latency, struct pmu_obstacle *obstacle);
void pmu_group_close(struct pmu_group *group);

/* These return false if the program has closed the descriptors. */

bool pmu_group_switch(const struct pmu_group *group, bool is_on);
bool pmu_group_set_period(const struct pmu_group *group, uint64_t period);
bool pmu_group_share_ring(const struct pmu_group *group, const struct pmu_group *owner);

/* Since the group was opened. */
struct pmu_reading {
    uint64_t sampled_events, all_events; /* the same if there is no counter */
    uint64_t lost;                       /* 0 unless pmu_group_reads_losses */
    uint64_t enabled_ns, running_ns;
};
bool pmu_group_read(const struct pmu_group *group, struct pmu_reading *reading);

static inline bool pmu_group_reads_losses(const struct pmu_group *group)
{
    return group->attr.read_format & PMU_FORMAT_LOST;
}

/* A descriptor for an event of the calling thread, or -1 and errno. */
int pmu_open_event(struct perf_event_attr *attr, int leader);

#endif
