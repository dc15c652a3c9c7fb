/* SPDX-License-Identifier: MIT */
/* What the pmu engine's hooks have done by code that may use any register. */
#ifndef EAR_PMU_CALLS_H
#define EAR_PMU_CALLS_H

#include "runtime/pmu/threads.h"

struct pmu_call {
    enum { PMU_BEGIN, PMU_DRAIN, PMU_SWITCH_ON, PMU_SWITCH_OFF, PMU_END } action;
    struct ear_thread *owner;
    const struct ear_selection *selection;
};

static inline struct pmu_thread **pmu_record_of(struct ear_thread *owner)
{
    return (struct pmu_thread **)owner->engine_data;
}

/* For ear_call_library, with a pmu_call. */
void pmu_run_call(void *argument);

/* For ear_engine. */
void pmu_release(struct ear_thread *owner, uintptr_t start, size_t size);

#endif
