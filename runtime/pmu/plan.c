/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/plan.h"

#include <stdio.h>
#include <string.h>

#define MEMORY_FIELDS (PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC)
#define LATENCY_COLUMN EAR_COLUMN_BIT(EAR_COLUMN_LATENCY)
#define LEVEL_COLUMNS (EAR_COLUMN_BIT(EAR_COLUMN_LEVEL) | EAR_COLUMN_BIT(EAR_COLUMN_SNOOP))
#define TLB_COLUMN EAR_COLUMN_BIT(EAR_COLUMN_TLB)

/* Primes, so that they cannot keep step with a loop. */
#define COMMON_EVENT_PERIOD 100003
#define RARE_EVENT_PERIOD 2003
#define LEAST_PERIOD 101

/* The kernel has no alias for these. */
enum intel_config {
    NEHALEM_LATENCY = 0x100b,
    NEHALEM_LOADS = 0x010b,
    BIG_CORE_LATENCY = 0x01cd,
    ALL_LOADS = 0x81d0,
    ALL_STORES = 0x82d0
};

static struct pmu_source new_source(const char *pmu, const char *name, uint32_t period)
{
    struct pmu_source source = {.attr = {.exclude_kernel = 1, .exclude_hv = 1},
                                .first_period = period,
                                .least_period = LEAST_PERIOD,
                                .period_step = 1};
    snprintf(source.name, sizeof source.name, "%s%s%s", pmu, *pmu && *name ? "/" : "", name);
    return source;
}

static void add(struct pmu_plan *plan, struct pmu_source source, uint64_t columns)
{
    plan->sources[plan->count++] = source;
    plan->columns |= columns;
}

static bool is_code_event(enum ear_event event)
{
    return event == EAR_EVENT_ICACHE || event == EAR_EVENT_ITLB;
}

/* For hardware that samples every kind of operation. */
static enum pmu_filter filter_for(enum ear_event event)
{
    switch (event) {
    case EAR_EVENT_LOADS:
        return PMU_LOADS;
    case EAR_EVENT_STORES:
        return PMU_STORES;
    case EAR_EVENT_DTLB:
    case EAR_EVENT_ITLB:
        return PMU_TLB_MISSES;
    case EAR_EVENT_ICACHE:
        return PMU_L1_MISSES;
    default:
        return PMU_ALL;
    }
}

/* Intel PEBS */

static bool is_named(const char *pmu, const char *const *names)
{
    char name[PMU_TEXT_SIZE];
    pmu_read(pmu, "caps/pmu_name", name);
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* Golden Cove cannot have both load latency and a precision of 3. */
static struct pmu_source precise_source(const char *pmu, const char *name, uint32_t period)
{
    struct pmu_source source = new_source(pmu, name, period);
    source.attr.precise_ip = 2;
    return source;
}

static void add_intel_loads(struct pmu_plan *plan, const char *pmu, enum pmu_filter filter)
{
    struct pmu_source loads = precise_source(pmu, "mem-loads", RARE_EVENT_PERIOD);
    if (!pmu_encode_alias(&loads.attr, pmu, "mem-loads"))
        return;
    struct perf_event_attr leader = {0};
    loads.leader = pmu_encode_alias(&leader, pmu, "mem-loads-aux") ? leader.config : 0;
    loads.counter = loads.attr.config == NEHALEM_LATENCY ? NEHALEM_LOADS : ALL_LOADS;
    loads.attr.sample_type = MEMORY_FIELDS;
    loads.threshold = pmu_field(pmu, "ldlat");
    loads.least_threshold = 3;
    loads.operation = PMU_LOAD;
    loads.counts_accesses = true;
    loads.filter = filter;
    if (filter == PMU_ALL || loads.attr.config != NEHALEM_LATENCY)
        add(plan, loads, LATENCY_COLUMN | LEVEL_COLUMNS | TLB_COLUMN);
}

static void add_intel_stores(struct pmu_plan *plan, const char *pmu)
{
    struct pmu_source stores = precise_source(pmu, "mem-stores", COMMON_EVENT_PERIOD);
    if (!pmu_encode_alias(&stores.attr, pmu, "mem-stores"))
        return;
    bool samples_all = stores.attr.config == ALL_STORES;
    stores.counter = samples_all ? 0 : ALL_STORES;
    stores.first_period = samples_all ? COMMON_EVENT_PERIOD : RARE_EVENT_PERIOD;
    stores.attr.sample_type = samples_all ? PERF_SAMPLE_DATA_SRC : MEMORY_FIELDS;
    stores.operation = PMU_STORE;
    stores.counts_accesses = true;
    add(plan, stores, (samples_all ? 0 : LATENCY_COLUMN) | LEVEL_COLUMNS | TLB_COLUMN);
}

/* The miss events have an address on big cores since Haswell. Elsewhere loads say if they missed.
 */
static void add_intel_tlb_misses(struct pmu_plan *plan, const char *pmu)
{
    struct perf_event_attr loads = {0};
    if (!pmu_encode_alias(&loads, pmu, "mem-loads") || loads.config != BIG_CORE_LATENCY ||
        is_named(pmu, (const char *const[]){"sandybridge", "ivybridge", NULL})) {
        add_intel_loads(plan, pmu, PMU_TLB_MISSES);
        return;
    }
    for (enum pmu_operation operation = PMU_LOAD; operation <= PMU_STORE; operation++) {
        bool is_load = operation == PMU_LOAD;
        struct pmu_source misses = precise_source(
            pmu, is_load ? "stlb-miss-loads" : "stlb-miss-stores", RARE_EVENT_PERIOD);
        misses.operation = operation;
        misses.tlb = EAR_TLB_WALK;
        if (pmu_encode(&misses.attr, pmu,
                       is_load ? "event=0xd0,umask=0x11" : "event=0xd0,umask=0x12"))
            add(plan, misses, TLB_COLUMN);
    }
}

/* FRONTEND_RETIRED changed its unit mask with Redwood Cove, so the older cores are the list. */
static void add_intel_fetches(struct pmu_plan *plan, const char *pmu, enum ear_event event)
{
    static const char *const older[] = {"skylake", "icelake", "sapphire_rapids", "alderlake_hybrid",
                                        NULL};
    bool is_tlb = event == EAR_EVENT_ITLB;
    struct pmu_source misses =
        precise_source(pmu, is_tlb ? "itlb-miss" : "l1i-miss", RARE_EVENT_PERIOD);
    char terms[PMU_TEXT_SIZE];
    snprintf(terms, sizeof terms, "event=0xc6,umask=%d,frontend=%#x", is_named(pmu, older) ? 1 : 3,
             is_tlb ? 0x14 : 0x12);
    misses.form = PMU_CODE_RECORDS;
    if (pmu_encode(&misses.attr, pmu, terms))
        add(plan, misses, 0);
}

static void add_intel(struct pmu_plan *plan, const char *pmu, enum ear_event event)
{
    if (pmu_number(pmu, "caps/max_precise", 1) == 0)
        return;
    if (event == EAR_EVENT_DATA || event == EAR_EVENT_LOADS)
        add_intel_loads(plan, pmu, PMU_ALL);
    if (event == EAR_EVENT_DATA || event == EAR_EVENT_STORES)
        add_intel_stores(plan, pmu);
    if (event == EAR_EVENT_DTLB)
        add_intel_tlb_misses(plan, pmu);
    if (is_code_event(event))
        add_intel_fetches(plan, pmu, event);
}

/* AMD IBS. Its own threshold would skew the period, so that is applied to the samples. */

static void add_ibs(struct pmu_plan *plan, enum ear_event event)
{
    bool is_fetch = is_code_event(event);
    const char *pmu = is_fetch ? "ibs_fetch" : "ibs_op";
    struct pmu_source source = new_source(pmu, "", 16 * 16381);
    if (!pmu_encode(&source.attr, pmu, ""))
        return;
    pmu_set_field(&source.attr, pmu_field(pmu, is_fetch ? "rand_en" : "cnt_ctl"), 1);
    bool can_exclude = pmu_set_field(&source.attr, pmu_field(pmu, "swfilt"), 1);
    source.attr.exclude_kernel = source.attr.exclude_hv = can_exclude;
    source.attr.sample_type = is_fetch ? PERF_SAMPLE_RAW : MEMORY_FIELDS;
    source.form = is_fetch ? PMU_FETCH_RECORDS : PMU_DATA_RECORDS;
    source.filter = filter_for(event);
    source.least_period = 16 * 257;
    source.period_step = 16;
    add(plan, source, LATENCY_COLUMN | LEVEL_COLUMNS | TLB_COLUMN);
}

/* Arm SPE */

static void add_spe(struct pmu_plan *plan, const char *pmu, enum ear_event event)
{
    const char *terms = event == EAR_EVENT_LOADS    ? "jitter,load_filter"
                        : event == EAR_EVENT_STORES ? "jitter,store_filter"
                        : event == EAR_EVENT_DTLB
                            ? "jitter,load_filter,store_filter,event_filter=0x20"
                            : "jitter,load_filter,store_filter";
    struct pmu_source source = new_source(pmu, "", 256 * 1021);
    if (is_code_event(event) || !pmu_encode(&source.attr, pmu, terms))
        return;
    source.form = PMU_PACKETS;
    source.filter = filter_for(event);
    source.threshold = pmu_field(pmu, "min_latency");
    source.least_period = (uint32_t)pmu_number(pmu, "caps/min_interval", 4096);
    source.period_step = 256;
    add(plan, source, LATENCY_COLUMN | EAR_COLUMN_BIT(EAR_COLUMN_LEVEL) | TLB_COLUMN);
}

/* POWER. POWER8 has one event for both kinds of access. */

static void add_power_alias(struct pmu_plan *plan, const char *alias, enum pmu_operation operation,
                            enum pmu_filter filter)
{
    struct pmu_source source = new_source("cpu", alias, RARE_EVENT_PERIOD);
    source.attr.sample_type = MEMORY_FIELDS;
    source.operation = operation;
    source.filter = filter;
    if (pmu_encode_alias(&source.attr, "cpu", alias))
        add(plan, source, LATENCY_COLUMN | LEVEL_COLUMNS);
}

static void add_power(struct pmu_plan *plan, enum ear_event event)
{
    if (event == EAR_EVENT_DATA || event == EAR_EVENT_LOADS)
        add_power_alias(plan, "mem-loads", PMU_LOAD, PMU_ALL);
    if (event == EAR_EVENT_DATA || event == EAR_EVENT_STORES)
        add_power_alias(plan, "mem-stores", PMU_STORE, PMU_ALL);
    if (plan->count == 0 && event <= EAR_EVENT_STORES)
        add_power_alias(plan, "mem_access", PMU_UNKNOWN_OPERATION, filter_for(event));
}

/* Returns false if the processor shows no PMU at all. */
static bool add_hardware(struct pmu_plan *plan, enum ear_event event)
{
    static const char *const hybrid[] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
    plan->is_hybrid = pmu_has(hybrid[0], "type");
    for (size_t index = 0; plan->is_hybrid && index < sizeof hybrid / sizeof *hybrid; index++)
        add_intel(plan, hybrid[index], event);
    if (plan->is_hybrid)
        return true;

    if (pmu_has("ibs_op", "type"))
        add_ibs(plan, event);
    else if (pmu_has("arm_spe_0", "type"))
        add_spe(plan, "arm_spe_0", event);
    else if (!pmu_has("cpu", "type"))
        return false;
    else if (pmu_has("cpu", "format/thresh_sel"))
        add_power(plan, event);
    else
        add_intel(plan, "cpu", event);
    return true;
}

bool pmu_plan_event(struct pmu_plan *plan, enum ear_event event, struct pmu_obstacle *obstacle)
{
    if (event == EAR_EVENT_FAULTS) {
        pmu_plan_encoded(plan, "page-faults",
                         &(struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                                   .config = PERF_COUNT_SW_PAGE_FAULTS});
        return true;
    }
    *plan = (struct pmu_plan){0};
    if (!add_hardware(plan, event))
        return pmu_explain_absence(obstacle);
    if (plan->count > 0)
        return true;

    struct pmu_plan data = {0};
    add_hardware(&data, EAR_EVENT_DATA);
    if (data.count > 0)
        return pmu_obstruct(obstacle, "choose another event, or a newer processor",
                            "this processor's PMU cannot sample that event");
    return pmu_obstruct(obstacle,
                        "run on bare metal with a recent kernel; on AMD, turn IBS on in "
                        "the firmware",
                        "this PMU counts events but cannot sample addresses (no PEBS, IBS or SPE), "
                        "as in most virtual machines");
}

void pmu_plan_encoded(struct pmu_plan *plan, const char *name, const struct perf_event_attr *attr)
{
    bool is_software = attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_BREAKPOINT;
    bool is_clock = attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
    struct pmu_source source = new_source("", name, COMMON_EVENT_PERIOD);
    source.attr.type = attr->type;
    source.attr.config = attr->config;
    source.attr.config1 = attr->config1;
    source.attr.config2 = attr->config2;
    source.attr.bp_type = attr->bp_type;
    source.form = PMU_MIXED_RECORDS;
    source.is_clock = is_clock;
    source.is_thinned = is_software && !is_clock;
    source.least_period = source.is_thinned ? 1 : is_clock ? 10007 : LEAST_PERIOD;
    source.first_period = source.is_thinned ? 1 : COMMON_EVENT_PERIOD;

    /* An event gives addresses only if it is precise, and only the kernel knows if it can be. */
    bool may_be_precise =
        !is_software && attr->type != PERF_TYPE_HARDWARE && !pmu_has("ibs_op", "type");
    source.attr.precise_ip = may_be_precise ? 2 : attr->precise_ip;
    source.may_be_imprecise = attr->precise_ip == 0;
    source.attr.sample_type = source.attr.precise_ip && !is_software ? MEMORY_FIELDS : 0;
    struct perf_event_attr leader = {0};
    if ((attr->config & 0xffff) == BIG_CORE_LATENCY &&
        (pmu_encode_alias(&leader, "cpu", "mem-loads-aux") ||
         pmu_encode_alias(&leader, "cpu_core", "mem-loads-aux")))
        source.leader = leader.config;

    *plan = (struct pmu_plan){0};
    add(plan, source, source.attr.sample_type ? LATENCY_COLUMN | LEVEL_COLUMNS | TLB_COLUMN : 0);
}
