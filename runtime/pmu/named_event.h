/* SPDX-License-Identifier: MIT */
/* Encodes events by libpfm4's names. */
#ifndef EAR_PMU_NAMED_EVENT_H
#define EAR_PMU_NAMED_EVENT_H

#include "runtime/pmu/obstacle.h"

/* Loads libpfm4 at the first call, so not for hooks. */
bool pmu_encode_named(const char *name, struct perf_event_attr *attr,
                      struct pmu_obstacle *obstacle);

/* Whether libpfm4 can be loaded. */
bool pmu_has_event_names(struct pmu_obstacle *obstacle);

#endif
