/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, it stands in for a PMU that is short of registers: a hardware event becomes the task's
   clock on the first core alone, which the kernel reports as running for part of the time. */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/syscall.h>

static long first_core(void)
{
    static cpu_set_t cores;
    if (CPU_COUNT(&cores) == 0)
        sched_getaffinity(0, sizeof cores, &cores);
    size_t core = 0;
    while (!CPU_ISSET(core, &cores))
        core++;
    return (long)core;
}

long syscall(long number, ...)
{
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t index = 0; index < 6; index++)
        words[index] = va_arg(arguments, long);
    va_end(arguments);
    struct perf_event_attr attr;
    if (number == SYS_perf_event_open &&
        (attr = *(struct perf_event_attr *)words[0]).type == PERF_TYPE_HARDWARE) {
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = PERF_COUNT_SW_TASK_CLOCK;
        words[0] = (long)&attr;
        words[2] = first_core();
    }
    __typeof__(syscall) *next = (__typeof__(syscall) *)dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
