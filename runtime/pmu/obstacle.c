/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/obstacle.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/machine.h"
#include "runtime/pmu/sysfs.h"

#define USE_BARE_METAL "run on bare metal, or have the host pass its PMU through"
#define USE_NEWER_KERNEL "use a newer kernel"

bool pmu_obstruct(struct pmu_obstacle *obstacle, const char *cure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(obstacle->cause, sizeof obstacle->cause, format, arguments);
    va_end(arguments);
    obstacle->cure = cure;
    return false;
}

bool pmu_explain_absence(struct pmu_obstacle *obstacle)
{
    if (!pmu_has("software", "type"))
        return pmu_obstruct(obstacle, "mount /sys, and use a kernel with CONFIG_PERF_EVENTS",
                            "%s lists no PMU at all, as in some containers", pmu_sysfs_root());
    if (ear_machine_is_virtual())
        return pmu_obstruct(obstacle, USE_BARE_METAL, "this virtual machine has no PMU");
    return pmu_obstruct(obstacle, USE_NEWER_KERNEL,
                        "the kernel has no driver for this processor's PMU");
}

static bool explain_refusal(struct pmu_obstacle *obstacle, const char *name,
                            const struct perf_event_attr *attr, long paranoid)
{
    if (!attr->exclude_kernel && paranoid > 1)
        return pmu_obstruct(
            obstacle,
            "have root run 'sysctl kernel.perf_event_paranoid=1', or use Linux "
            "6.14 or later",
            "this kernel cannot keep %s to user code, which perf_event_paranoid=%ld "
            "demands",
            name, paranoid);
    if (paranoid > 2)
        return pmu_obstruct(obstacle, "have root run 'sysctl kernel.perf_event_paranoid=2'",
                            "perf_event_paranoid=%ld forbids users all perf events", paranoid);
    return pmu_obstruct(obstacle, "ask the administrator to allow perf_event_open",
                        "a security policy, such as SELinux, forbids %s", name);
}

bool pmu_explain_open(struct pmu_obstacle *obstacle, int error, const char *name,
                      const struct perf_event_attr *attr, long paranoid)
{
    switch (error) {
    case EACCES:
        return explain_refusal(obstacle, name, attr, paranoid);
    case EPERM:
        return pmu_obstruct(obstacle, "start the container with --cap-add PERFMON",
                            "perf_event_open is blocked, as by a container's seccomp filter");
    case ENOSYS:
        return pmu_obstruct(obstacle, "use a kernel with CONFIG_PERF_EVENTS, outside any sandbox",
                            "this kernel or sandbox has no perf_event_open");
    case ENOENT:
    case ENODEV:
        if (!pmu_has("cpu", "type") && !pmu_has("cpu_core", "type"))
            return pmu_explain_absence(obstacle);
        return pmu_obstruct(obstacle, "choose another event", "this PMU has no %s", name);
    case EOPNOTSUPP:
        return pmu_obstruct(obstacle, USE_BARE_METAL,
                            "the PMU cannot sample %s precisely, as in most virtual machines",
                            name);
    case EBUSY:
    case ENOSPC:
        return pmu_obstruct(obstacle, "stop the other profiler",
                            "something else holds the counters that %s needs", name);
    case EMFILE:
    case ENFILE:
        return pmu_obstruct(obstacle, "raise 'ulimit -n'", "there are too few file descriptors");
    case ENODATA:
        return pmu_obstruct(obstacle, "use EAR_EVENT=loads, which opens that too",
                            "%s needs the auxiliary event mem-loads-aux", name);
    case EINVAL:
    case E2BIG:
        if (strncmp(name, "ibs_", strlen("ibs_")) == 0)
            return pmu_obstruct(obstacle, "use Linux 6.2 or later",
                                "this kernel is too old to sample one thread with %s", name);
        return pmu_obstruct(obstacle, USE_NEWER_KERNEL ", or another event or period",
                            "the kernel rejects the settings of %s", name);
    default:
        return pmu_obstruct(obstacle, "try again when the machine is less busy",
                            "cannot open %s: %s", name, strerror(error));
    }
}

bool pmu_explain_ring(struct pmu_obstacle *obstacle, int error)
{
    if (error == EPERM)
        return pmu_obstruct(obstacle, "raise 'ulimit -l', or the sysctl kernel.perf_event_mlock_kb",
                            "the limit on locked memory leaves no room for a ring");
    return pmu_obstruct(obstacle, "free some memory", "cannot map a ring: %s", strerror(error));
}
