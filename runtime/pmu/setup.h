/* SPDX-License-Identifier: MIT */
/* The run's plans, and the engine's callbacks that come before any hook. */
#ifndef EAR_PMU_SETUP_H
#define EAR_PMU_SETUP_H

#include "runtime/pmu/plan.h"

const char *pmu_find_obstacle(enum ear_event event, bool must_prove_itself);
bool pmu_start(void);
void pmu_check_selection(struct ear_selection *selection, const char *source);

/* Its cause and its cure, in a text that lasts. */
const char *pmu_describe(const struct pmu_obstacle *obstacle);

/* Null unless pmu_find_obstacle has found none for this event. */
const struct pmu_plan *pmu_plan_of(enum ear_event event);

#endif
