/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/records.h"

#include <string.h>

/* These are newer than the oldest kernel headers that we build with. */
#define BRANCH_HARDWARE_INDEX (1u << 17)
#define BRANCH_COUNTERS (1u << 19)
#define LEVEL_L2_MISS_BUFFER 5
#define LEVEL_MEMORY_SIDE_CACHE 6
#define LEVEL_CXL 9
#define SNOOP_PEER 2

enum fetch_bit {
    FETCH_LATENCY = 32,
    FETCH_COMPLETED = 50,
    FETCH_L1_MISS = 51,
    FETCH_L1_TLB_MISS = 55,
    FETCH_L2_TLB_MISS = 56,
    FETCH_L2_MISS = 58
};

/* Reads give 0 once it has passed the end. */
struct cursor {
    const uint8_t *next;
    size_t left;
    bool is_overrun;
};

static void skip(struct cursor *cursor, uint64_t count, size_t size)
{
    cursor->is_overrun |= count > cursor->left / size;
    size_t bytes = cursor->is_overrun ? cursor->left : count * size;
    cursor->next += bytes;
    cursor->left -= bytes;
}

static inline uint64_t take(struct cursor *cursor, uint64_t is_present)
{
    uint64_t word = 0;
    if (is_present && cursor->left >= sizeof word)
        memcpy(&word, cursor->next, sizeof word);
    skip(cursor, is_present != 0, sizeof word);
    return word;
}

static void take_counts(struct cursor *cursor, uint64_t format, struct pmu_sample *sample)
{
    bool is_group = format & PERF_FORMAT_GROUP;
    uint64_t members = is_group ? take(cursor, true) : 0;
    sample->counts[0] = take(cursor, !is_group);
    take(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
    take(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
    for (uint64_t member = 0; member < (is_group ? members : 1) && !cursor->is_overrun; member++) {
        if (is_group) {
            sample->counts[1] = sample->counts[0];
            sample->counts[0] = take(cursor, true);
        }
        take(cursor, format & PERF_FORMAT_ID);
        take(cursor, format & PMU_FORMAT_LOST);
    }
}

static void take_raw(struct cursor *cursor, struct pmu_sample *sample)
{
    uint32_t size = 0;
    if (cursor->left >= sizeof size)
        memcpy(&size, cursor->next, sizeof size);
    skip(cursor, 1, sizeof size);
    sample->raw = cursor->next;
    sample->raw_size = size;
    skip(cursor, size, 1);
}

/* What lies between the raw data and the weight. */
static void take_context(struct cursor *cursor, const struct perf_event_attr *attr,
                         struct pmu_sample *sample)
{
    if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK) {
        uint64_t branches = take(cursor, true);
        take(cursor, attr->branch_sample_type & BRANCH_HARDWARE_INDEX);
        skip(cursor, branches, sizeof(struct perf_branch_entry));
        skip(cursor, attr->branch_sample_type & BRANCH_COUNTERS ? branches : 0, sizeof(uint64_t));
    }
    if (take(cursor, attr->sample_type & PERF_SAMPLE_REGS_USER)) {
        uint64_t others = attr->sample_regs_user & (attr->sample_regs_user - 1);
        sample->first_register = take(cursor, attr->sample_regs_user);
        skip(cursor, others ? (uint64_t)__builtin_popcountll(others) : 0, sizeof(uint64_t));
    }
    uint64_t stack_size = take(cursor, attr->sample_type & PERF_SAMPLE_STACK_USER);
    skip(cursor, stack_size, 1);
    take(cursor, stack_size);
}

static enum ear_level level_of_number(union perf_mem_data_src source)
{
    switch (source.mem_lvl_num) {
    case PERF_MEM_LVLNUM_L1:
        return EAR_LEVEL_L1;
    case PERF_MEM_LVLNUM_LFB:
    case LEVEL_L2_MISS_BUFFER:
        return EAR_LEVEL_FILL_BUFFER;
    case PERF_MEM_LVLNUM_L2:
        return source.mem_remote ? EAR_LEVEL_REMOTE_CACHE : EAR_LEVEL_L2;
    case PERF_MEM_LVLNUM_L3:
    case PERF_MEM_LVLNUM_L4:
    case PERF_MEM_LVLNUM_ANY_CACHE:
    case LEVEL_MEMORY_SIDE_CACHE:
        return source.mem_remote ? EAR_LEVEL_REMOTE_CACHE : EAR_LEVEL_L3;
    case PERF_MEM_LVLNUM_RAM:
    case PERF_MEM_LVLNUM_PMEM:
    case LEVEL_CXL:
        return source.mem_remote ? EAR_LEVEL_REMOTE_MEMORY : EAR_LEVEL_MEMORY;
    default:
        return EAR_LEVEL_UNKNOWN;
    }
}

/* Old kernels fill only the bits, and new ones give remote sources only as a number. Where both
   speak of memory the bits are right. A miss says where the line was not. */
static enum ear_level level_of(union perf_mem_data_src source)
{
    unsigned bits = source.mem_lvl;
    if (bits & PERF_MEM_LVL_MISS)
        return EAR_LEVEL_UNKNOWN;
    if (bits & (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2))
        return EAR_LEVEL_REMOTE_MEMORY;
    if (bits & PERF_MEM_LVL_LOC_RAM)
        return EAR_LEVEL_MEMORY;
    if (bits & (PERF_MEM_LVL_REM_CCE1 | PERF_MEM_LVL_REM_CCE2))
        return EAR_LEVEL_REMOTE_CACHE;
    enum ear_level level = level_of_number(source);
    return level                     ? level
           : bits & PERF_MEM_LVL_L3  ? EAR_LEVEL_L3
           : bits & PERF_MEM_LVL_L2  ? EAR_LEVEL_L2
           : bits & PERF_MEM_LVL_LFB ? EAR_LEVEL_FILL_BUFFER
           : bits & PERF_MEM_LVL_L1  ? EAR_LEVEL_L1
                                     : EAR_LEVEL_UNKNOWN;
}

static enum ear_snoop snoop_of(union perf_mem_data_src source)
{
    if (source.mem_snoop & PERF_MEM_SNOOP_HITM)
        return EAR_SNOOP_MODIFIED;
    if (source.mem_snoop & PERF_MEM_SNOOP_HIT ||
        source.mem_snoopx & (PERF_MEM_SNOOPX_FWD | SNOOP_PEER))
        return EAR_SNOOP_CLEAN;
    return source.mem_snoop & (PERF_MEM_SNOOP_NONE | PERF_MEM_SNOOP_MISS) ? EAR_SNOOP_NONE
                                                                          : EAR_SNOOP_UNKNOWN;
}

/* Intel reports a hit in either level as one in both. */
static enum ear_tlb tlb_of(union perf_mem_data_src source)
{
    unsigned bits = source.mem_dtlb;
    if (bits & PERF_MEM_TLB_MISS)
        return EAR_TLB_WALK;
    if (!(bits & PERF_MEM_TLB_HIT))
        return EAR_TLB_UNKNOWN;
    return bits & PERF_MEM_TLB_L2 && !(bits & PERF_MEM_TLB_L1) ? EAR_TLB_SECOND_LEVEL : EAR_TLB_HIT;
}

static void decode_source(uint64_t word, struct pmu_sample *sample)
{
    union perf_mem_data_src source = {.val = word};
    sample->operation = source.mem_op & PERF_MEM_OP_STORE  ? PMU_STORE
                        : source.mem_op & PERF_MEM_OP_LOAD ? PMU_LOAD
                                                           : PMU_UNKNOWN_OPERATION;
    sample->level = level_of(source);
    sample->snoop = snoop_of(source);
    sample->tlb = tlb_of(source);
}

bool pmu_decode_sample(const struct perf_event_attr *attr, const void *record,
                       struct pmu_sample *sample)
{
    struct perf_event_header header;
    memcpy(&header, record, sizeof header);
    struct cursor cursor = {record, header.size, false};
    skip(&cursor, 1, sizeof header);
    uint64_t fields = attr->sample_type;
    *sample = (struct pmu_sample){.is_user = (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
                                             PERF_RECORD_MISC_USER};

    sample->id = take(&cursor, fields & PERF_SAMPLE_IDENTIFIER);
    sample->instruction = take(&cursor, fields & PERF_SAMPLE_IP);
    uint64_t task = take(&cursor, fields & PERF_SAMPLE_TID);
    sample->process = (uint32_t)task;
    sample->thread = (uint32_t)(task >> 32);
    sample->time = take(&cursor, fields & PERF_SAMPLE_TIME);
    sample->address = take(&cursor, fields & PERF_SAMPLE_ADDR);
    sample->id |= take(&cursor, fields & PERF_SAMPLE_ID);
    take(&cursor, fields & PERF_SAMPLE_STREAM_ID);
    sample->core = (uint32_t)take(&cursor, fields & PERF_SAMPLE_CPU);
    sample->period = fields & PERF_SAMPLE_PERIOD ? take(&cursor, true)
                     : attr->freq                ? 0
                                                 : attr->sample_period;
    if (fields & PERF_SAMPLE_READ)
        take_counts(&cursor, attr->read_format, sample);
    skip(&cursor, take(&cursor, fields & PERF_SAMPLE_CALLCHAIN), sizeof(uint64_t));
    if (fields & PERF_SAMPLE_RAW)
        take_raw(&cursor, sample);
    take_context(&cursor, attr, sample);
    sample->latency = (uint32_t)take(&cursor, fields & PERF_SAMPLE_WEIGHT_TYPE);
    decode_source(take(&cursor, fields & PERF_SAMPLE_DATA_SRC), sample);
    return !cursor.is_overrun;
}

bool pmu_decode_fetch(struct pmu_sample *sample)
{
    struct cursor cursor = {sample->raw, sample->raw_size, false};
    if (!sample->raw)
        return false;
    skip(&cursor, 1, sizeof(uint32_t)); /* the capabilities */
    uint64_t control = take(&cursor, true);
    sample->instruction = sample->address = take(&cursor, true);
    sample->operation = PMU_FETCH;
    sample->latency = (uint16_t)(control >> FETCH_LATENCY);
    sample->level = !(control >> FETCH_L1_MISS & 1)   ? EAR_LEVEL_L1
                    : !(control >> FETCH_L2_MISS & 1) ? EAR_LEVEL_L2
                                                      : EAR_LEVEL_UNKNOWN;
    sample->tlb = control >> FETCH_L2_TLB_MISS & 1   ? EAR_TLB_WALK
                  : control >> FETCH_L1_TLB_MISS & 1 ? EAR_TLB_SECOND_LEVEL
                                                     : EAR_TLB_HIT;
    return !cursor.is_overrun && control >> FETCH_COMPLETED & 1;
}

struct ear_sample pmu_trace_sample(const struct pmu_sample *sample)
{
    /* IBS times only what a load waits beyond L1, so there a hit's 0 is a reading. */
    bool is_timed =
        sample->latency > 0 || (sample->operation == PMU_LOAD && sample->level == EAR_LEVEL_L1);
    return (struct ear_sample){
        .address = sample->address,
        .latency = sample->latency < INT32_MAX ? (int32_t)sample->latency : INT32_MAX,
        .core = (uint16_t)sample->core,
        .flags = (uint8_t)((sample->operation == PMU_STORE ? EAR_SAMPLE_STORE : 0) |
                           (is_timed ? 0 : EAR_SAMPLE_UNTIMED)),
        .level = (uint8_t)sample->level,
        .snoop = (uint8_t)sample->snoop,
        .tlb = (uint8_t)sample->tlb};
}
