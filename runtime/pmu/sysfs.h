/* SPDX-License-Identifier: MIT */
/* What the kernel says of its PMUs. EAR_SYSFS can name a tree to use for /sys. */
#ifndef EAR_PMU_SYSFS_H
#define EAR_PMU_SYSFS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#define PMU_TEXT_SIZE 256

const char *pmu_sysfs_root(void);

/* Reads the first line of the file that `format` names. Leaves "" if there is none. */
bool pmu_read_line(char text[PMU_TEXT_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* One of the kernel's perf_event_* settings, such as "paranoid". */
long pmu_kernel_setting(const char *name, long otherwise);

/* The same for a file in a PMU's folder, such as "caps/max_precise". */
bool pmu_read(const char *pmu, const char *file, char text[PMU_TEXT_SIZE]);
long pmu_number(const char *pmu, const char *file, long otherwise);
bool pmu_has(const char *pmu, const char *file);

/* The bits of an event's attributes that a term such as "ldlat" sets. */
struct pmu_field {
    uint64_t mask; /* 0: the PMU has no such term */
    unsigned word; /* config, config1 or config2 */
};

struct pmu_field pmu_field(const char *pmu, const char *term);

/* Returns false if the value does not fit. */
bool pmu_set_field(struct perf_event_attr *attr, struct pmu_field field, uint64_t value);

/* Sets the PMU's type and terms such as "event=0xcd,umask=1". False if it lacks one of them. */
bool pmu_encode(struct perf_event_attr *attr, const char *pmu, const char *terms);

/* The same for the terms of one of the kernel's aliases, such as "mem-loads". */
bool pmu_encode_alias(struct perf_event_attr *attr, const char *pmu, const char *alias);

#endif
