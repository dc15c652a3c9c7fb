/* SPDX-License-Identifier: MIT */
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "runtime/counters/events.h"
#include "runtime/machine.h"

/* The program may have closed the descriptor, and been given its number for a file of its own. */
static bool is_still_ours(const struct ear_counter_files *files, uint32_t index)
{
    uint64_t id = 0;
    if (files->events[index].id)
        ear_syscall(SYS_ioctl, files->events[index].file, (long)PERF_EVENT_IOC_ID, (long)&id, 0, 0);
    return id && id == files->events[index].id;
}

static uint64_t kernel_count(enum ear_counter_source source, struct rusage *usage, bool *has_usage)
{
    if (source == EAR_FROM_CPU_CLOCK) {
        struct timespec time = {0};
        ear_syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, (long)&time, 0, 0, 0);
        return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
    }
    if (!*has_usage)
        ear_syscall(SYS_getrusage, RUSAGE_THREAD, (long)usage, 0, 0, 0);
    *has_usage = true;
    if (source == EAR_FROM_SWITCHES)
        return (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw);
    return (uint64_t)((source == EAR_FROM_MAJOR_FAULTS ? 0 : usage->ru_minflt) +
                      (source == EAR_FROM_MINOR_FAULTS ? 0 : usage->ru_majflt));
}

void ear_read_counters(struct ear_counter_files *files, struct ear_reading *readings)
{
    struct rusage usage = {0};
    bool has_usage = false;
    for (uint32_t index = 0; index < ear_counter_count; index++) {
        enum ear_counter_source source = ear_counters[index].source;
        readings[index] = (struct ear_reading){0};
        if (source != EAR_FROM_PERF) {
            readings[index].count = kernel_count(source, &usage, &has_usage);
            continue;
        }
        if (!files->are_open)
            ear_call_library(ear_open_counters, files);
        files->are_open = true;
        if (is_still_ours(files, index))
            ear_syscall(SYS_read, files->events[index].file, (long)&readings[index],
                        sizeof *readings, 0, 0);
    }
}

void ear_close_counters(struct ear_counter_files *files)
{
    for (uint32_t index = 0; index < ear_counter_count; index++) {
        if (is_still_ours(files, index))
            ear_syscall(SYS_close, files->events[index].file, 0, 0, 0, 0);
        files->events[index].id = 0;
    }
    files->are_open = false;
}
