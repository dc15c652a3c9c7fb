/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/calls.h"

#include "runtime/pmu/setup.h"

void pmu_run_call(void *argument)
{
    const struct pmu_call *call = argument;
    struct pmu_thread **thread = pmu_record_of(call->owner);
    struct pmu_host_state host = pmu_save_host_state();
    switch (call->action) {
    case PMU_BEGIN:
        *thread = pmu_thread_begin(call->owner);
        break;
    case PMU_DRAIN:
        pmu_thread_drain(*thread);
        break;
    case PMU_SWITCH_ON:
        pmu_thread_switch_on(*thread, call->selection);
        break;
    case PMU_SWITCH_OFF:
        pmu_thread_switch_off(*thread);
        break;
    case PMU_END:
        pmu_thread_end(*thread);
        *thread = NULL;
        break;
    }
    pmu_restore_host_state(host);
}

void pmu_release(struct ear_thread *owner, uintptr_t start, size_t size)
{
    (void)start, (void)size;
    if (owner && !*pmu_record_of(owner))
        pmu_run_call(&(struct pmu_call){PMU_BEGIN, owner, NULL});
    pmu_drain_all(owner ? *pmu_record_of(owner) : NULL);
}
