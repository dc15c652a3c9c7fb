/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Engines, events and counters, tried with the runtime's own code. */
#include <errno.h>
#include <unistd.h>

#include "runtime/abi.h"
#include "runtime/machine.h"
#include "runtime/pmu/group.h"
#include "runtime/pmu/named_event.h"
#include "runtime/pmu/self_test.h"
#include "runtime/probe/resolution.h"
#include "viewer/doctor/checks.h"

static const char *const event_names[] = {EAR_EVENT_NAMES};

/* What every engine needs. */
static bool can_load_runtime(struct pmu_obstacle *obstacle)
{
    const char *lack = ear_machine_start();
    if (lack)
        return pmu_obstruct(obstacle, "give the virtual machine the host's processor model", "%s",
                            lack);
    char *path = library_path(EAR_RUNTIME_FILE);
    bool is_there = access(path, R_OK) == 0 ||
                    pmu_obstruct(obstacle, "run 'make install' again", "%s is missing", path);
    free(path);
    return is_there;
}

static char *source_names(const struct pmu_plan *plan)
{
    char *names = xstrdup(plan->sources[0].name);
    for (unsigned index = 1; index < plan->count; index++)
        names = reconcat(names, names, ", ", plan->sources[index].name, NULL);
    return names;
}

static bool try_event(enum ear_event event, struct pmu_plan *plan, struct pmu_obstacle *obstacle)
{
    return can_load_runtime(obstacle) && pmu_plan_event(plan, event, obstacle) &&
           pmu_can_open(plan, obstacle);
}

static void add_failure(check_list *checks, enum check_kind kind, const char *name,
                        const struct pmu_obstacle *obstacle)
{
    add_check(checks, kind, name, obstacle->cure, "%s", obstacle->cause);
}

static void check_engines(check_list *checks)
{
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    bool has_pmu = try_event(EAR_EVENT_LOADS, &plan, &obstacle) && pmu_self_test(&plan, &obstacle);
    if (has_pmu)
        add_check(checks, CHECK_ENGINE, "pmu", NULL, "the hardware samples; auto takes this one");
    else
        add_failure(checks, CHECK_ENGINE, "pmu", &obstacle);

    if (!can_load_runtime(&obstacle)) {
        add_failure(checks, CHECK_ENGINE, "probe", &obstacle);
        add_failure(checks, CHECK_ENGINE, "exact", &obstacle);
        return;
    }
    add_check(checks, CHECK_ENGINE, "probe", NULL, "%s%s",
              probe_coarse_step_ns() ? "samples accesses, but the timer is too coarse to time them"
                                     : "times sampled accesses",
              has_pmu ? "" : "; auto takes this one");
    add_check(checks, CHECK_ENGINE, "exact", NULL, "counts every access, and models the caches");
}

static void check_event(check_list *checks, enum ear_event event)
{
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    const char *others = !check_works(checks, CHECK_ENGINE, "probe") ? NULL
                         : event <= EAR_EVENT_STORES                 ? "probe or exact"
                         : event == EAR_EVENT_DTLB                   ? "exact (modelled)"
                                                                     : NULL;
    bool is_trusted = event > EAR_EVENT_DTLB || check_works(checks, CHECK_ENGINE, "pmu");
    if (try_event(event, &plan, &obstacle) && is_trusted) {
        char *names = source_names(&plan);
        add_check(checks, CHECK_EVENT, event_names[event], NULL, "by pmu (%s)%s%s", names,
                  others ? ", " : "", others ? others : "");
        free(names);
    } else if (others) {
        add_check(checks, CHECK_EVENT, event_names[event], NULL, "by %s", others);
    } else {
        add_failure(checks, CHECK_EVENT, event_names[event], &obstacle);
    }
}

void check_engines_and_events(check_list *checks)
{
    check_engines(checks);
    for (enum ear_event event = 0; event < EAR_EVENT_NAMED; event++)
        check_event(checks, event);
    struct pmu_obstacle obstacle;
    if (try_event(EAR_EVENT_FAULTS, &(struct pmu_plan){0}, &obstacle) &&
        pmu_has_event_names(&obstacle))
        add_check(checks, CHECK_EVENT, "libpfm4", NULL, "by pmu: any of the counters that work");
    else
        add_failure(checks, CHECK_EVENT, "libpfm4", &obstacle);
}

void check_counters(check_list *checks)
{
    static const struct {
        const char *name;
        uint32_t type, config;
    } counters[] = {{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
                    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
                    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
                    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
                    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
                    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}};
    for (size_t index = 0; index < ARRAY_SIZE(counters); index++) {
        const char *name = counters[index].name;
        struct perf_event_attr attr = {.type = counters[index].type,
                                       .config = counters[index].config,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
        struct pmu_obstacle obstacle;
        int file = pmu_open_event(&attr, -1);
        if (file < 0) {
            int error = errno;
            pmu_explain_open(&obstacle, error, name, &attr, pmu_kernel_setting("paranoid", 2));
            add_failure(checks, CHECK_COUNTER, name, &obstacle);
            continue;
        }
        close(file);
        add_check(checks, CHECK_COUNTER, name, NULL, "counted by the %s",
                  attr.type == PERF_TYPE_HARDWARE ? "hardware" : "kernel");
    }
}
