/* SPDX-License-Identifier: MIT */
/* The counters that EAR_COUNTERS asks for, and each thread's readings of them. */
#ifndef EAR_COUNTERS_EVENTS_H
#define EAR_COUNTERS_EVENTS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>

#include "runtime/trace/format.h"

/* The kernel keeps the first few for every thread, so they need no descriptor and no permission. */
enum ear_counter_source {
    EAR_FROM_CPU_CLOCK,
    EAR_FROM_FAULTS,
    EAR_FROM_MINOR_FAULTS,
    EAR_FROM_MAJOR_FAULTS,
    EAR_FROM_SWITCHES,
    EAR_FROM_PERF
};

struct ear_counter {
    const char *name;
    enum ear_counter_source source;
    struct perf_event_attr attr;
};

extern struct ear_counter ear_counters[EAR_MAX_COUNTERS];
extern uint32_t ear_counter_count;

/* Not for hooks. Leaves out what cannot be counted here, and says why if it was asked for. */
void ear_choose_counters(void);

/* As perf gives it. A counter that shares its register runs for part of the time. */
struct ear_reading {
    uint64_t count, enabled_ns, running_ns;
};

struct ear_counter_files {
    bool are_open;
    struct {
        int file;
        uint64_t id; /* 0: there is no file */
    } events[EAR_MAX_COUNTERS];
};

/* For ear_call_library, with the ear_counter_files of the thread that is to be counted. */
void ear_open_counters(void *argument);

/* These are safe in hooks. A counter that cannot be read has not run. */
void ear_read_counters(struct ear_counter_files *files, struct ear_reading *readings);
void ear_close_counters(struct ear_counter_files *files);

#endif
