/* SPDX-License-Identifier: MIT */
/* Chooses this machine's hardware events for one of the events that users can ask for. */
#ifndef EAR_PMU_PLAN_H
#define EAR_PMU_PLAN_H

#include "runtime/pmu/obstacle.h"
#include "runtime/pmu/records.h"
#include "runtime/pmu/sysfs.h"
#include "runtime/settings.h"

/* Loads and stores, on three kinds of core. */
#define PMU_MAX_SOURCES 6

enum pmu_form {
    PMU_DATA_RECORDS,
    PMU_CODE_RECORDS,  /* which stand for their instruction */
    PMU_MIXED_RECORDS, /* the same, if they have no data address */
    PMU_FETCH_RECORDS, /* AMD's ibs_fetch */
    PMU_PACKETS        /* Arm SPE */
};

/* Which of a source's samples are of the event. */
enum pmu_filter { PMU_ALL, PMU_LOADS, PMU_STORES, PMU_TLB_MISSES, PMU_L1_MISSES };

struct pmu_source {
    char name[64];
    struct perf_event_attr attr; /* the event itself, and what it can add to a sample */
    /* The configs of two events that are only counted, in its group; 0: none. The first must lead.
       The second counts all the accesses, of which the source follows only some. */
    uint64_t leader, counter;
    struct pmu_field threshold;
    uint32_t least_threshold;
    uint32_t first_period, least_period, period_step;
    bool is_thinned; /* each event reaches the ring, and the period is applied there */
    bool is_clock;   /* its samples keep naming its first period, so its count weighs them */
    bool may_be_imprecise;
    bool counts_accesses; /* its count, or its counter's, is of all loads or all stores */

    enum pmu_form form;
    enum pmu_filter filter;
    /* What the event itself says of each sample. */
    enum pmu_operation operation;
    enum ear_tlb tlb;
};

struct pmu_plan {
    struct pmu_source sources[PMU_MAX_SOURCES];
    unsigned count;
    bool is_hybrid;   /* a source runs only while the thread is on its kind of core */
    uint64_t columns; /* the optional ones that its samples fill */
};

/* Returns false if the machine has nothing for the event. */
bool pmu_plan_event(struct pmu_plan *plan, enum ear_event event, struct pmu_obstacle *obstacle);

/* For an event that is already encoded, as by libpfm4. */
void pmu_plan_encoded(struct pmu_plan *plan, const char *name, const struct perf_event_attr *attr);

#endif
