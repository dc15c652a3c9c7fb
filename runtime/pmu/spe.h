/* SPDX-License-Identifier: MIT */
/* Decodes the packets of Arm's Statistical Profiling Extension. */
#ifndef EAR_PMU_SPE_H
#define EAR_PMU_SPE_H

#include "runtime/pmu/records.h"

enum spe_address { SPE_INSTRUCTION, SPE_BRANCH_TARGET, SPE_DATA, SPE_ADDRESSES };
enum spe_counter { SPE_TOTAL_LATENCY, SPE_ISSUE_LATENCY, SPE_TRANSLATION_LATENCY, SPE_COUNTERS };

/* One sampled operation. What it does not hold is 0. */
struct spe_record {
    uint64_t addresses[SPE_ADDRESSES]; /* bits 0 to 55 */
    uint64_t counters[SPE_COUNTERS];
    uint64_t events, source, context, timestamp;
    unsigned exception_level;
    enum pmu_operation operation;
};

/* Takes the stream a byte at a time, so it can be cut anywhere. Starts zeroed. */
struct spe_decoder {
    struct spe_record record;
    uint64_t payload;
    uint8_t prefix, header, payload_size, received;
    bool is_complete;
};

/* Returns the record that this byte ends, which holds until the next call; else null. */
const struct spe_record *spe_decode(struct spe_decoder *decoder, uint8_t byte);

/* The time is the record's timestamp, in ticks of Arm's generic timer. */
struct pmu_sample spe_sample(const struct spe_record *record);

#endif
