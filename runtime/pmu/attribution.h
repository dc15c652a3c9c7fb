/* SPDX-License-Identifier: MIT */
/* Gives a thread's samples their site, object, region and epoch. */
#ifndef EAR_PMU_ATTRIBUTION_H
#define EAR_PMU_ATTRIBUTION_H

#include "runtime/pmu/threads.h"

/* Under the thread's lock: moves what waits in the sampler's ring to the thread's queue. Returns
   false if there was more than `room` samples. */
bool pmu_attribute_samples(struct pmu_thread *thread, struct pmu_sampler *sampler, uint64_t room);

#endif
