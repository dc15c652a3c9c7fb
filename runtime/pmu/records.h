/* SPDX-License-Identifier: MIT */
/* Decodes the kernel's sample records, from a ring or from a perf.data file. */
#ifndef EAR_PMU_RECORDS_H
#define EAR_PMU_RECORDS_H

#include <linux/perf_event.h>

#include "runtime/trace/samples.h"

enum pmu_operation { PMU_UNKNOWN_OPERATION, PMU_LOAD, PMU_STORE, PMU_FETCH };

/* Linux 6.0 added it. */
#define PMU_FORMAT_LOST (1u << 4)

/* The last members of a group's counts; the engine's groups end with those that it reads. */
#define PMU_KEPT_COUNTS 2

/* What a record does not hold is 0. */
struct pmu_sample {
    uint64_t instruction, address, time, id, period;
    uint64_t counts[PMU_KEPT_COUNTS]; /* the last member first */
    uint64_t first_register;          /* of the user's that were asked for */
    uint32_t process, thread, core, latency;
    enum pmu_operation operation;
    enum ear_level level;
    enum ear_snoop snoop;
    enum ear_tlb tlb;
    bool is_user;
    bool is_after;      /* `instruction` is the one after the access */
    const uint8_t *raw; /* inside the record */
    uint32_t raw_size;
};

/* `record` is a whole PERF_RECORD_SAMPLE at any alignment, of an event opened with `attr`. Returns
   false if it is too short for its fields. */
bool pmu_decode_sample(const struct perf_event_attr *attr, const void *record,
                       struct pmu_sample *sample);

/* For a sample of AMD's ibs_fetch: takes its registers from `raw`. False if they are not there, or
   if the fetch did not complete. */
bool pmu_decode_fetch(struct pmu_sample *sample);

/* Fills in the address, core, latency, level, snoop, TLB result and flags. */
struct ear_sample pmu_trace_sample(const struct pmu_sample *sample);

#endif
