/* SPDX-License-Identifier: MIT */
/* Finds out whether a plan works here. */
#ifndef EAR_PMU_SELF_TEST_H
#define EAR_PMU_SELF_TEST_H

#include "runtime/pmu/plan.h"

/* Opens its events and a ring. */
bool pmu_can_open(const struct pmu_plan *plan, struct pmu_obstacle *obstacle);

/* For a plan of loads: in a few milliseconds, samples of a known buffer must land in it, with
   plausible latencies. Some hypervisors open an event and then deliver nothing, or nonsense. */
bool pmu_self_test(const struct pmu_plan *plan, struct pmu_obstacle *obstacle);

#endif
