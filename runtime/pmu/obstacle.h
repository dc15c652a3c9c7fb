/* SPDX-License-Identifier: MIT */
/* Why the PMU cannot be used, and what to do about it. */
#ifndef EAR_PMU_OBSTACLE_H
#define EAR_PMU_OBSTACLE_H

#include <linux/perf_event.h>
#include <stdbool.h>

struct pmu_obstacle {
    char cause[256];
    const char *cure;
};

/* These all return false, for a caller that fails. */

bool pmu_obstruct(struct pmu_obstacle *obstacle, const char *cure, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* sysfs lists no PMU of the processor's own. */
bool pmu_explain_absence(struct pmu_obstacle *obstacle);

/* perf_event_open gave `error` for the event `name`, where perf_event_paranoid is `paranoid`. */
bool pmu_explain_open(struct pmu_obstacle *obstacle, int error, const char *name,
                      const struct perf_event_attr *attr, long paranoid);

/* mmap gave `error` for the smallest ring. */
bool pmu_explain_ring(struct pmu_obstacle *obstacle, int error);

#endif
